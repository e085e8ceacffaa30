import type { Failure } from "../events/call.ts";
import { type Confidentiality, confidentialityOf, isUntrusted, isWithin } from "../label.ts";
import { type Origin, UNSEEN } from "../run/provenance.ts";
import type { Family, Input } from "../run/state.ts";
import { HISTORY } from "../run/unseen.ts";

type Cause = Failure["cause"];

export const originToCause = (origin: Origin | undefined): Cause =>
  origin && { source: origin.source, field: origin.field, node: origin.node, unseen: origin.unseen };

/** The untrusted input in which the argument appears, or else the first untrusted one among its ancestors. */
export function untrustedCause(family: Family, input: Input, seenIn: number | undefined): Cause {
  const seen = seenIn === undefined ? undefined : family.values.get(seenIn);
  if (seen?.exact) {
    const unseen = (seen.exact.source === HISTORY && seen.origins.has(UNSEEN)) || undefined;
    return { source: seen.exact.source, field: seen.exact.field, node: seen.index, unseen };
  }
  return originToCause([...input.origins.values()].find(({ label, endorsed }) => isUntrusted(label) && !endorsed));
}

export function secretCause(input: Input, clearance: Confidentiality): Cause {
  return originToCause([...input.origins.values()].find(({ label }) => !isWithin(confidentialityOf(label), clearance)));
}
