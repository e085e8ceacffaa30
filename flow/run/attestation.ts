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
  const { label, origins } = madeStricter(joinProvenance(carried, own), facts.echoed ? TAINT : undefined);
  if (!source) return { label, origins, vouches: false };

  const exact = { source: source.name };
  if (!facts.parsed) return { label, origins, exact, vouches: !isUntrusted(label) };

  const declaresTrust = [source, ...source.fields.values()].some((part) => !isUntrusted(part.label));
  const fields = { source, node, path: "", carried, lookup };
  return { label, origins, exact, fields, vouches: declaresTrust && !isUntrusted(carried.label) };
}

export const attestedSource = (entry: Entry): Attestation => attestation(entry, NO_ANCESTRY);

/**
 * A result joins its call's arguments as they were before any declassification,
 * or a tool that echoes would hand out a declassified value for reuse.
 */
export function attestedResult(call: Call, { node, facts, stricter }: Omit<Entry, "source">): Attestation {
  const entry = { source: call.declared?.result, node, facts, stricter };
  if (!call.declared?.lookup) return attestation(entry, call);
  const parents = { label: withIntegrity(call.label, "trusted"), origins: call.origins };
  return attestation(entry, parents, call.index);
}

/** What a call adds to the context as soon as it goes ahead: the most that its result could carry. */
export function expectedResult(call: Provenance, source: Source | undefined, node: number): Provenance {
  return joinProvenance(call, entering({ source: source?.name ?? null, node, label: source?.whole ?? UNLABELLED }));
}
