import { findFeedRights, isWithinRights } from "../change/feed-rights.ts";
import { isSame } from "../change/meaning.ts";
import type { FeedLoad } from "../events/change.ts";
import { feedRight } from "../events/system.ts";
import { Refusal } from "../refusal.ts";
import type { Proposed } from "./authority.ts";
import { type Governance, requirePolicy, requireRight, requireTree } from "./state.ts";

export function requireFeeder(governance: Governance, actor: string, system: string, list: string): void {
  if (!governance.rules.listFeeds) throw new Refusal("conflict", "The ledger's version of the rules has no feeds.");
  requireRight(governance, actor, feedRight(system, list));
  if (requirePolicy(governance, system).sources.get(list)?.kind !== "list") {
    throw new Refusal("not-found", `The policy of "${system}" has no list "${list}".`);
  }
}

/** A feed changes its own list and nothing else, and only in the ways that the policy leaves unsigned. */
export function permitFeedLoad(
  governance: Governance,
  { actor, body }: Proposed<"tree.changed">,
  load: FeedLoad,
): void {
  requireFeeder(governance, actor, body.system, load.list);
  const current = requireTree(governance, body.system).body;
  const rest = ({ policy, lists }: typeof body) => [policy, lists.filter(({ name }) => name !== load.list)];
  const claimsMore = [body.proposal, body.proposer, body.signers, body.restores].some((claim) => claim !== undefined);
  if (claimsMore || !isSame(rest(current), rest(body))) throw new Refusal("forbidden", "A feed changes only its list.");
  if (!isWithinRights(findFeedRights(requirePolicy(governance, body.system), load.list), load)) {
    throw new Refusal("forbidden", "The policy wants signatures for this load.");
  }
}

export function permitFeedProposal(
  governance: Governance,
  { actor, body }: Proposed<"change.proposed">,
  list: string,
): void {
  requireFeeder(governance, actor, body.system, list);
  const keepsPolicy = body.policy === requireTree(governance, body.system).body.policy;
  if (!keepsPolicy || body.lists.some(({ name }) => name !== list)) {
    throw new Refusal("forbidden", "A feed proposes changes only to its list.");
  }
}
