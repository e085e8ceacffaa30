import type { Draft } from "../events/event.ts";
import type { CallCommand } from "../run/call-inputs.ts";
import { isLive, requestStatus } from "../run/request-status.ts";
import { isRefused, listRequestsFor } from "../run/same-call.ts";
import type { Scope } from "../run/scope.ts";
import { type Request, requestIn } from "../run/state.ts";
import type { CallFacts } from "./check-call.ts";
import { draft } from "./guards.ts";

/** What requests mean for a call that comes after them. */
export interface EarlierRequests {
  /** A person refused this very call. */
  readonly refused: Request | undefined;
  /** Those for this very call that could still be used. */
  readonly live: readonly Request[];
  /** The call is enforced even while its system only observes. */
  readonly isHeld: boolean;
}

const NONE: EarlierRequests = { refused: undefined, live: [], isHeld: false };

export function findEarlierRequests(scope: Scope, { tool, resumes }: CallCommand, facts: CallFacts): EarlierRequests {
  const { family, run, governance, time, rules } = scope;
  if (!rules.requestsHoldInEveryMode || (family.requests.size === 0 && !facts.askedElsewhere)) return NONE;
  const canBeUsed = (request: Request) => isLive(requestStatus(request, governance, time));
  const same = listRequestsFor(family, { resumes, facts });
  // A model that is refused rewords its call, so the refusal keeps the whole tool enforced in that run family.
  const isToolRefused = family.refused.some((one) => one.opened.body.tool === tool && isRefused(one));
  const resumesEnded = resumes !== undefined && !canBeUsed(requestIn(family, run, resumes));
  // A call cannot close the request of another family, so it must not overtake one.
  const isHeld = isToolRefused || resumesEnded || facts.askedElsewhere === true;
  return { refused: same.findLast(isRefused), live: same.filter(canBeUsed), isHeld };
}

/** For a call that goes ahead: closes every request for it but the one that it spends, so that none pays again. */
export function overtake(scope: Scope, { live }: EarlierRequests, spent: number | undefined): Draft[] {
  return live
    .filter(({ opened }) => opened.index !== spent)
    .map(({ opened, run }) => draft(scope, "request.overtaken", { request: opened.index, call: scope.index }, run));
}
