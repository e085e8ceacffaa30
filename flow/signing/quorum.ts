import type { Body, Event } from "../events/event.ts";
import type { Terms } from "../events/request.ts";
import { isInGroup } from "../governance/people.ts";
import { isOn } from "../governance/settings.ts";
import type { Governance } from "../governance/state.ts";

type Opened = Body<"request.opened">;
type Signature = Pick<Event<"request.signed">, "actor"> & {
  readonly body: Pick<Body<"request.signed">, "decision" | "key" | "browserKey" | "confirmed">;
};

/** Each as its rule and its place there. */
export const listConfirmationCounts = ({ rule, confirmations }: Terms): [number, number][] =>
  Array.from({ length: confirmations }, (_, place) => [rule, place]);

function countsFor(
  governance: Governance,
  request: Opened,
  terms: Terms,
  { actor, body }: Signature,
  time: string,
): boolean {
  if (body.decision !== "approve" || governance.signingKeys.get(body.key)?.revoked) return false;
  if (body.browserKey && (terms.passkeyOnly || !isOn(governance, "browserKeys"))) return false;
  // Whoever joins a second group after signing has not ticked what that group's rule asks.
  if (body.confirmed.filter(([rule]) => rule === terms.rule).length < terms.confirmations) return false;
  return isInGroup(governance, actor, terms.group, time, request.system);
}

/** The approvals whose key and whose place in a group still stand. */
export function countingSignatures<S extends Signature>(
  governance: Governance,
  request: Opened,
  signatures: readonly S[],
  time: string,
): S[] {
  return signatures.filter((signature) =>
    request.terms.some((terms) => countsFor(governance, request, terms, signature, time)),
  );
}

/** Each of the request's quorums is reached, by distinct people. */
export function meetsTerms(
  governance: Governance,
  request: Opened,
  signatures: readonly Signature[],
  time: string,
): boolean {
  return request.terms.every((terms) => {
    const counting = signatures.filter((signature) => countsFor(governance, request, terms, signature, time));
    return new Set(counting.map(({ actor }) => actor)).size >= terms.quorum;
  });
}
