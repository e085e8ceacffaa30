import { type CheckedTree, checkTree } from "../../../flow/change/checked-tree.ts";
import { type Files, isListPath, listPath, POLICY_PATH } from "../../../flow/change/tree.ts";
import type { Body } from "../../../flow/events/event.ts";
import type { ContentRef } from "../../../flow/events/scalars.ts";
import { requireSystem, type Tree } from "../../../flow/governance/state.ts";
import { findRaisedBudgets } from "../../../flow/policy/budgets.ts";
import type { Recorder } from "../../core/index.ts";

/** Where each file's text is in the vault, by its path. */
export type Manifest = ReadonlyMap<string, ContentRef>;

export interface Authority
  extends Pick<
    Body<"tree.changed">,
    "proposal" | "proposer" | "signers" | "restores" | "basePromptOnly" | "feed" | "keepsRequests"
  > {
  /** Files that an earlier version stored. They are not stored again, and one that is erased stays so. */
  readonly kept?: Manifest;
}

/**
 * Puts a whole tree in force as a new version, and checks it if that is not done. Earlier versions stay as they are, so each is a snapshot.
 * The policy is kept for good; every other file goes into the vault.
 */
export function putTree(
  recorder: Recorder,
  actor: string,
  system: string,
  tree: Files | CheckedTree,
  { kept, ...authority }: Authority = {},
): Tree {
  const checked = "lists" in tree ? tree : checkTree(tree, recorder.governance.policies);
  const policy = recorder.keep(checked.policyText);
  recorder.governance.policies.add(policy, checked.policyText);

  const stored = new Map(kept);
  for (const [path, text] of checked.files) {
    if (path !== POLICY_PATH && !stored.has(path))
      stored.set(path, {
        at: recorder.next,
        commitment: isListPath(path) ? recorder.commitFile(text) : recorder.commit(text),
      });
  }
  const lists = [...checked.lists.keys()].sort().flatMap((name) => {
    const content = stored.get(listPath(name));
    return content ? [{ name, content }] : [];
  });

  const base = requireSystem(recorder.governance, system).trees.at(-1)?.index ?? null;
  const manifest = recorder.commit(Object.fromEntries(stored));
  const { rules } = recorder.governance;
  const budgets = rules.listBudgets ? findRaisedBudgets(checked.policy, rules) : undefined;
  return recorder.append("tree.changed", actor, { system, base, policy, lists, manifest, budgets, ...authority });
}
