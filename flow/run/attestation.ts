import type { ContentFacts } from "../events/value.ts";
import { isUntrusted, join, type Label, NEUTRAL, UNLABELLED, withIntegrity } from "../label.ts";
import type { Source } from "../policy/policy.ts";
import { entering, joinProvenance, madeStricter, NO_ANCESTRY, type Provenance } from "./provenance.ts";
import type { Call, Value } from "./state.ts";

export const TAINT: Label = withIntegrity(NEUTRAL, "untrusted");

export interface Attestation extends Pick<Value, "label" | "origins" | "exact" | "fields"> {
  /** The value, or a field of it, is above untrusted. */
  readonly vouches: boolean;
}

interface Entry {
  readonly source: Source | undefined;
  readonly node: number;
  readonly facts: ContentFacts;
  readonly stricter: Label | undefined;
}

function attestation({ source, node, facts, stricter }: Entry, parents: Provenance, lookup?: number): Attestation {
  const imposed = join(stricter ?? NEUTRAL, facts.unpinned ? TAINT : NEUTRAL);
  const own = entering({ source: source?.name ?? null, node, label: join(source?.whole ?? UNLABELLED, imposed) });
  const carried = madeStricter(parents, imposed);
  const whole = madeStricter(joinProvenance(carried, own), facts.echoed ? TAINT : undefined);
  if (!source) return { ...whole, vouches: false };

  const exact = { source: source.name };
  if (!facts.parsed) return { ...whole, exact, vouches: !isUntrusted(whole.label) };

  const declaresTrust = [source, ...source.fields.values()].some(({ label }) => !isUntrusted(label));
  return {
    ...whole,
    exact,
    fields: { source, node, path: "", carried, lookup },
    vouches: declaresTrust && !isUntrusted(carried.label),
  };
}

export const attestedSource = (entry: Entry): Attestation => attestation(entry, NO_ANCESTRY);

/**
 * A result joins its call's arguments as they were before any declassification,
 * or a tool that echoes would hand out a declassified value for reuse.
 */
export function attestedResult(call: Call, entry: Omit<Entry, "source">): Attestation {
  const source = call.declared?.result;
  if (!call.declared?.lookup) return attestation({ ...entry, source }, call);
  const parents = { label: withIntegrity(call.label, "trusted"), origins: call.origins };
  return attestation({ ...entry, source }, parents, call.index);
}

/** What a call adds to the context as soon as it goes ahead: the most that its result could carry. */
export function expectedResult(call: Provenance, source: Source | undefined, node: number): Provenance {
  return joinProvenance(call, entering({ source: source?.name ?? null, node, label: source?.whole ?? UNLABELLED }));
}
