import type { TypedFact } from "../events/value.ts";
import { isUntrusted } from "../label.ts";
import type { OriginName } from "../policy/policy.ts";
import type { Scope } from "../run/scope.ts";
import { type Run, runAndAncestors, type Value } from "../run/state.ts";
import { mentions } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import { isWide } from "../types/wide.ts";
import type { RunContent } from "./content.ts";
import { offeredKeys } from "./offered-keys.ts";
import { listSpellings } from "./sent.ts";
import { isUnread } from "./unread.ts";

export type Match = NonNullable<TypedFact["matches"]>[number];

interface Candidate {
  readonly match: Match & { readonly value: number };
  readBack?: boolean;
}

/**
 * What one run's attested values offer to one `one of`, as one type. It takes in each value once,
 * so a decision costs the same however long the run is.
 */
export class MatchIndex {
  readonly #sets: readonly OriginName[];
  readonly #type: ValueType;
  readonly #candidates = new Map<string, Candidate>();
  readonly #taken = new Map<string, number>();

  constructor(sets: readonly OriginName[], type: ValueType) {
    this.#sets = sets;
    this.#type = type;
  }

  get size(): number {
    return this.#candidates.size;
  }

  catchUp(run: Run, content: RunContent): void {
    for (const { id, attested } of runAndAncestors(run)) {
      for (const value of attested.slice(this.#taken.get(id) ?? 0)) this.#take(value, content);
      this.#taken.set(id, attested.length);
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
      return listSpellings(sent, type).some((spelling) => mentions(this.#type, key, spelling));
    });
    return candidate.readBack ? undefined : candidate.match;
  }

  #take(value: Value, content: RunContent): void {
    const { fields } = value;
    if (!fields || isUntrusted(fields.carried.label) || content.find(value.content.commitment) === undefined) return;
    const { source } = fields;
    // A list counts as the tree now has it, never as a copy that the run took earlier.
    if (source.kind === "list") return;

    for (const set of this.#sets) {
      if (set.source !== source.name) continue;
      const field = set.field === undefined ? undefined : source.fields.get(set.field);
      const isTrusted = set.field === undefined ? !isUntrusted(source.whole) : field && !isUntrusted(field.label);
      if (!isTrusted && !field?.writable) continue;

      const match = {
        source: source.name,
        field: set.field,
        value: value.index,
        writable: field?.writable || undefined,
      };
      for (const key of offeredKeys(
        this.#type,
        source,
        field,
        isWide(this.#type) ? content.exact(value) : content.structured(value),
      )) {
        const held = this.#candidates.get(key);
        if (!held || held.match.value > value.index) this.#candidates.set(key, { match });
      }
    }
  }
}
