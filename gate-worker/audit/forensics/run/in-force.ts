import { requireSystem, requireTree, rulesAt } from "../../../../flow/governance/state.ts";
import { findBudgets } from "../../../../flow/policy/budgets.ts";
import type { Services } from "../../../core/index.ts";
import { loadNamer } from "../../queries/names.ts";
import type { InForce } from "./run-view.ts";

export async function inForceFor(services: Services, system: string): Promise<(index: number) => InForce> {
  const { governance } = services.gate;
  const { trees, mode: now } = requireSystem(governance, system);
  const named = await loadNamer(services, []);
  const modes = governance.events
    .filter((event) => event.type === "system.created" || event.type === "mode.set")
    .filter(({ body }) => body.system === system);
  return (index) => {
    const tree = requireTree(governance, system, index);
    const { perRun, listsPerRun, isShared } = findBudgets(
      governance.policies.policy(tree.body.policy),
      rulesAt(governance, index),
    );
    return {
      policy: tree.body.policy,
      tree: tree.index,
      isCurrent: tree === trees.at(-1),
      since: tree.time,
      appliedBy: (tree.body.signers ?? [tree.actor]).map(named),
      mode: modes.findLast((event) => event.index < index)?.body.mode ?? now,
      bitsPerRun: perRun,
      listBitsPerRun: isShared ? null : listsPerRun,
    };
  };
}
