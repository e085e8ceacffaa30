import { requireProposal, statusOfProposal } from "../../flow/change/proposals.ts";
import type { Event } from "../../flow/events/event.ts";
import { type Governance, requireTree } from "../../flow/governance/state.ts";
import type { Services } from "../core/index.ts";
import { readTree, requireVersion, type Snapshot } from "../governance/index.ts";
import { type Applied, applyDiff, applyRestored } from "./applier.ts";
import { restoredFiles } from "./restore.ts";

export interface ProposedTree {
  readonly base: Snapshot;
  readonly restored: Snapshot | undefined;
  readonly notRestored: readonly string[];
  /** Each is undefined once it is erased. */
  readonly summary: string | undefined;
  readonly diff: string | undefined;
  readonly applied: Applied | undefined;
}

/** The version that a proposal is or was applied to. It is later than its base where feeds have loaded other lists since. */
function findBase(governance: Governance, id: number): number {
  const proposal = requireProposal(governance, id);
  const { system, base } = proposal.proposed.body;
  if (statusOfProposal(governance, proposal) === "open") return requireTree(governance, system).index;
  return proposal.applied?.body.base ?? base;
}

/** What the applier makes of a proposal. The reviewer is shown this very tree. */
export async function proposedTree(
  services: Services,
  { index: at, body }: Event<"change.proposed">,
): Promise<ProposedTree> {
  const read = (version: number) => readTree(services, requireVersion(services.gate.governance, body.system, version));
  const openings = await services.log.content([body.summary, body.diff].map((commitment) => ({ at, commitment })));
  const [summary, diff] = [body.summary, body.diff].map(
    (commitment) => openings.get(commitment)?.content as string | undefined,
  );
  const base = await read(findBase(services.gate.governance, at));
  if (body.restores === undefined) {
    return {
      base,
      restored: undefined,
      notRestored: [],
      summary,
      diff,
      applied: diff === undefined ? undefined : applyDiff(base.files, diff),
    };
  }
  const restored = await read(body.restores);
  const { files, notRestored } = restoredFiles(base, restored);
  return {
    base,
    restored,
    notRestored,
    summary,
    diff,
    applied: diff === undefined ? undefined : applyRestored(base.files, files),
  };
}
