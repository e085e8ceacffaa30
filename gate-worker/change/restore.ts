import { BASE_PROMPT_PATH, type Files } from "../../flow/change/tree.ts";
import type { Snapshot } from "../governance/index.ts";

/** An earlier version byte for byte, but for what has been erased since, and the base prompt. Those stay as they are. */
export function restoredFiles(current: Snapshot, earlier: Snapshot): { files: Files; notRestored: string[] } {
  const files = new Map(earlier.files);
  const basePrompt =
    current.files.get(BASE_PROMPT_PATH) === earlier.files.get(BASE_PROMPT_PATH) ? [] : [BASE_PROMPT_PATH];
  const notRestored = [...new Set([...earlier.erased, ...basePrompt])];
  for (const path of notRestored) {
    const text = current.files.get(path);
    if (text === undefined) files.delete(path);
    else files.set(path, text);
  }
  return { files, notRestored };
}
