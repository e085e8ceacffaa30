import { checkTree } from "../../../flow/change/checked-tree.ts";
import { type Files, listPath, POLICY_PATH } from "../../../flow/change/tree.ts";
import type { Body } from "../../../flow/events/event.ts";
import type { ContentRef } from "../../../flow/events/scalars.ts";
import { requireSystem, type Tree } from "../../../flow/governance/state.ts";
import type { Recorder } from "../../core/index.ts";

/** Where each file's text is in the vault, by its path. */
export type Manifest = ReadonlyMap<string, ContentRef>;

export interface Authority
  extends Pick<Body<"tree.changed">, "proposal" | "proposer" | "signers" | "restores" | "basePromptOnly"> {
  /** Files that an earlier version stored. They are not stored again, and one that is erased stays so. */
  readonly kept?: Manifest;
}

/**
 * Checks a whole tree and puts it in force as a new version. Earlier versions stay as they are, so each is a snapshot.
 * The policy is kept for good; every other file goes into the vault.
 */
export function putTree(
  recorder: Recorder,
  actor: string,
  system: string,
  files: Files,
  { kept, ...authority }: Authority = {},
): Tree {
  const checked = checkTree(files, recorder.governance.policies);
  const policy = recorder.keep(checked.policyText);
  recorder.governance.policies.add(policy, checked.policyText);

  const stored = new Map(kept);
  for (const [path, text] of files) {
    if (path !== POLICY_PATH && !stored.has(path))
      stored.set(path, { at: recorder.next, commitment: recorder.commit(text) });
  }
  const lists = [...checked.lists.keys()].sort().flatMap((name) => {
    const content = stored.get(listPath(name));
    return content ? [{ name, content }] : [];
  });

  const base = requireSystem(recorder.governance, system).trees.at(-1)?.index ?? null;
  const manifest = recorder.commit(Object.fromEntries(stored));
  return recorder.append("tree.changed", actor, { system, base, policy, lists, manifest, ...authority });
}
