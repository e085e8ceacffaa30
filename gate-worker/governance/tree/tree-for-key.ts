import { isListPath } from "../../../flow/change/tree.ts";
import { requireProposer } from "../../../flow/governance/permit-change.ts";
import { requireRight } from "../../../flow/governance/state.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import { readTree, requireVersion } from "./read-tree.ts";

/**
 * An agent gets its prompts, skills and definitions, and a proposer the policy too. A list has a label, and would
 * reach a model here without it, so only an auditor's key gets lists, and that is recorded.
 */
export async function treeForKey(services: Services, key: string, system: string, version: number | undefined) {
  const { gate } = services;
  const { governance } = gate;
  const has = (right: string) => governance.keys.get(key)?.rights.has(right) === true;
  if (has("audit")) requireRight(governance, key, "audit");
  else if (has("propose")) requireProposer(governance, { actor: key, time: currentTime(services) }, system);
  else requireRight(governance, key, `gate:${system}`);

  const { tree, files, erased } = await readTree(services, requireVersion(governance, system, version));
  const mayRead = (path: string) =>
    has("audit") || (!isListPath(path) && (has("propose") || !path.startsWith("policy/")));
  if (has("audit") && tree.body.lists.length > 0)
    await gate.record((recorder) => recorder.append("content.revealed", key, { event: tree.index }));
  return {
    version: tree.index,
    files: Object.fromEntries([...files].filter(([path]) => mayRead(path))),
    erased: erased.filter(mayRead),
  };
}
