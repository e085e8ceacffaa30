import { requireTreePaths } from "../../flow/change/checked-tree.ts";
import { BASE_PROMPT_PATH, changedPaths, type Files } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { requireBase } from "../../flow/governance/permit-change.ts";
import type { Tree } from "../../flow/governance/state.ts";
import type { Services } from "../core/index.ts";
import { checkTreeInTurns, keptFrom, putTree, readTree, requireVersion } from "../governance/index.ts";
import { listUnaffectedRequests } from "./unaffected-requests.ts";

/** The console's way in: puts files in force with no signature. Nothing, if they are in force already. */
export async function loadTree(
  services: Services,
  system: string,
  files: Files,
): Promise<{ tree: Tree; changed: string[] } | undefined> {
  requireTreePaths(files);
  const base = await readTree(services, requireVersion(services.gate.governance, system));
  const changed = changedPaths(base.files, files);
  if (changed.length === 0) return undefined;
  const basePromptOnly = changed.every((path) => path === BASE_PROMPT_PATH) || undefined;
  const after = await checkTreeInTurns(services, files);
  const keepsRequests = await listUnaffectedRequests(services, base, after);
  const tree = await services.gate.record((recorder) => {
    requireBase(recorder.governance, system, base.tree.index);
    return putTree(recorder, CONSOLE, system, after, { kept: keptFrom(files, base), basePromptOnly, keepsRequests });
  });
  return { tree, changed };
}
