import type { TypedFact } from "../events/value.ts";
import { isUntrusted } from "../label.ts";
import { hasCritical } from "../policy/paths.ts";
import type { OriginName } from "../policy/policy.ts";
import type { Scope } from "../run/scope.ts";
import { type Family, type Fields, runAndAncestors, type Value } from "../run/state.ts";
import { listPrices } from "../types/prices.ts";
import type { ValueType } from "../types/value-type.ts";
import { isWide } from "../types/wide.ts";
import type { RunContent } from "./content.ts";
import { offeredKeys, type Reading } from "./offered-keys.ts";
import { isIn } from "./sent.ts";
import { isUnread } from "./unread.ts";

export type Match = NonNullable<TypedFact["matches"]>[number];

interface Candidate {
  readonly match: Match & { readonly value: number };
  readBack?: boolean;
}

type RunReading = Reading & { readonly issuedFields: boolean };

/**
 * The id of a draft stands for the draft. It is worth a match only if the gate had its say in where the draft goes:
 * the tool has a critical argument, and the call was allowed, not merely observed.
 */
function isIssued({ call: index, isDoubted }: Fields, family: Family): boolean {
  const call = index === undefined || isDoubted ? undefined : family.calls.get(index);
  return call?.declared !== undefined && call.decided.body.verdict === "allow" && hasCritical(call.declared);
}

/**
 * What one run's attested values offer to one `one of`, as one type. It takes in each value once,
 * so a decision costs the same however long the run is.
 */
export class MatchIndex {
  readonly #sets: readonly OriginName[];
  readonly #type: ValueType;
  readonly #reading: RunReading;
  readonly #candidates = new Map<string, Candidate>();
  readonly #taken = new Map<string, number>();

  constructor(sets: readonly OriginName[], type: ValueType, reading: RunReading) {
    this.#reading = reading;
    this.#sets = sets;
    this.#type = type;
  }

  get size(): number {
    return this.#candidates.size;
  }

  catchUp({ run, family }: Scope, content: RunContent): void {
    for (const { id, attested } of runAndAncestors(run)) {
      let taken = this.#taken.get(id) ?? 0;
      for (const value of attested.slice(taken)) {
        this.#take(value, family, content);
        this.#taken.set(id, ++taken);
      }
    }
  }

  /** What the run sent out untrusted before a value came in is no match in that value: it may only have been read back. */
  find(key: string, scope: Scope, content: RunContent): Match | undefined {
    const candidate = this.#candidates.get(key);
    if (!candidate) return undefined;
    const isPrompt = scope.rules.promptsOutliveSent && candidate.match.source === "user.prompt";
    candidate.readBack ??= scope.family.sent.some(({ at, commitment, type }) => {
      if (at > candidate.match.value) return false;
      const sent = content.find(commitment);
      if (sent === undefined) return !isPrompt;
      if (!isPrompt && isUnread(scope, sent)) return true;
      if (this.#reading.pricesAreNumbers && listPrices(this.#type, sent).includes(key)) return true;
      return isIn({ type: this.#type, key }, sent, type, this.#reading.groupedText);
    });
    return candidate.readBack ? undefined : candidate.match;
  }

  #take(value: Value, family: Family, content: RunContent): void {
    const { fields } = value;
    if (!fields) return;
    const isSwayed = isUntrusted(fields.carried.label);
    if (isSwayed && !(this.#reading.issuedFields && isIssued(fields, family))) return;
    const { source } = fields;
    // A list counts as the tree now has it, never as a copy that the run took earlier.
    if (source.kind === "list") return;

    for (const set of this.#sets) {
      if (set.source !== source.name) continue;
      const field = set.field === undefined ? undefined : source.fields.get(set.field);
      const isTrusted = set.field === undefined ? !isUntrusted(source.whole) : field && !isUntrusted(field.label);
      if (isSwayed ? !(field && isTrusted) : !isTrusted && !field?.writable) continue;
      if (!content.has(value.content.commitment)) return;

      const match = {
        source: source.name,
        field: set.field,
        value: value.index,
        writable: field?.writable || undefined,
      };
      const structured = isWide(this.#type) ? content.exact(value) : content.structured(value);
      for (const key of offeredKeys(this.#type, source, field, structured, this.#reading)) {
        const held = this.#candidates.get(key);
        if (!held || held.match.value > value.index) this.#candidates.set(key, { match });
      }
    }
  }
}
