import type { CheckedTree } from "../../flow/change/checked-tree.ts";
import { diffBetween } from "../../flow/change/diff.ts";
import { computeEffect } from "../../flow/change/effect.ts";
import {
  listRequirements,
  type Proposal,
  type ProposalStatus,
  requireProposal,
  signersFor,
  statusOfProposal,
} from "../../flow/change/proposals.ts";
import { changedPaths } from "../../flow/change/tree.ts";
import type { Confidentiality } from "../../flow/label.ts";
import { Refusal } from "../../flow/refusal.ts";
import { type Reader, reaches } from "../audit/index.ts";
import type { Services } from "../core/index.ts";
import { currentTime } from "../core/index.ts";
import { checkTreeInTurns, type Snapshot } from "../governance/index.ts";
import { levelOfFiles } from "./level.ts";
import { proposedTree } from "./proposed-tree.ts";

/** All that a reviewer weighs, from checked leaves and the vault. */
export interface Review extends Proposal {
  readonly status: ProposalStatus;
  readonly summary: string;
  readonly requirements: readonly { readonly who: string; readonly quorum: number; readonly signed: number }[];
  readonly base: Snapshot;
  /** What a rollback leaves as it is. */
  readonly notRestored: readonly string[];
  /** Absent where the diff has been erased, or no longer fits because a file has. */
  readonly outcome?: {
    readonly after: CheckedTree;
    readonly paths: readonly string[];
    /** Between the two trees, so nothing in the proposer's own text can mislead. */
    readonly diff: string;
    readonly level: Confidentiality;
    readonly widenings: readonly string[];
  };
}

export async function readReview(services: Services, reader: Reader, id: number): Promise<Review> {
  const { governance } = services.gate;
  const proposal = requireProposal(governance, id);
  const { proposed } = proposal;
  if (!reaches(reader, [proposed.body.system])) throw new Refusal("not-found", `Event ${id} is not a proposed change.`);

  const { base, notRestored, summary = "", applied } = await proposedTree(services, proposed);
  const requirements = listRequirements(governance, proposed, currentTime(services)).map((requirement) => ({
    who: requirement.who,
    quorum: requirement.quorum,
    signed: signersFor(governance, proposal, requirement).length,
  }));
  const review = {
    ...proposal,
    status: statusOfProposal(governance, proposal),
    summary,
    requirements,
    base,
    notRestored,
  };
  if (!applied || applied.rule) return review;

  const after = await checkTreeInTurns(services, applied.files);
  const paths = changedPaths(base.files, after.files);
  const widenings = [
    ...new Set(computeEffect(governance, proposed.body, after.policy).widenings.map(({ what }) => what)),
  ];
  const level = levelOfFiles(paths, [governance.policies.policy(base.tree.body.policy), after.policy]);
  return { ...review, outcome: { after, paths, diff: diffBetween(base.files, after.files), level, widenings } };
}
