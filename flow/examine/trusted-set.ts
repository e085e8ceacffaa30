import { getField } from "../json.ts";
import { isUntrusted } from "../label.ts";
import type { OriginName, Source } from "../policy/policy.ts";
import type { Scope } from "../run/scope.ts";
import type { ValueType } from "../types/value-type.ts";
import { isWide } from "../types/wide.ts";
import type { Lists, RunContent } from "./content.ts";
import { findIndex, type Indexing } from "./list-index.ts";
import { type Match, MatchIndex } from "./match-index.ts";
import { offeredKeys, type Reading } from "./offered-keys.ts";
import type { Tally } from "./tally.ts";

/** The state and the content that facts are drawn from. */
export interface Evidence {
  readonly scope: Scope;
  readonly content: RunContent;
  readonly lists: Lists;
  /** Without it, a call is examined as if no other had been counted. */
  readonly tally?: Tally | undefined;
}

export interface TrustedSet {
  /** Never less than the number of values that can match. */
  readonly size: number;
  /** How many of them are in trusted columns of lists, which the organisation approved. */
  readonly approved: number;
  isApproved(key: string): boolean;
  find(key: string): Match | undefined;
}

/** The keys that a list offers to `one of`, in one column or in all. */
export function indexKeys(
  source: Source,
  path: string | undefined,
  type: ValueType,
  { groupedText }: Reading,
): Indexing<Set<string>> {
  const field = path === undefined ? undefined : source.fields.get(path);
  // Reading the list has checked each account and put it in its normal form, which is its key.
  const isKey = field?.type.kind === "IBAN" && type.kind === "IBAN";
  return {
    name: `keys ${groupedText} ${type.kind} ${isWide(type)} ${path ?? ""}`,
    start: () => new Set(),
    add(keys, row) {
      const offered = isKey ? [getField(row, field.path)] : offeredKeys(type, source, field, row, { groupedText });
      for (const key of offered) if (typeof key === "string") keys.add(key);
    },
  };
}

/** What the run has had attested, as far as `one of` these sets looks at it. */
export function findMatchIndex(
  { scope, content }: Evidence,
  sets: readonly OriginName[],
  type: ValueType,
  after?: readonly string[],
): MatchIndex {
  const { groupedText, pricesAreNumbers, issuedFields, version } = scope.rules;
  const name = `${scope.run.id} ${version} ${after ? JSON.stringify(after) : ""} ${type.kind} ${sets.map(({ source, field }) => `${source}/${field ?? ""}`).join(" ")}`;
  const index =
    content.matchIndexes.get(name) ??
    new MatchIndex(sets, type, { groupedText, pricesAreNumbers, issuedFields, after });
  content.matchIndexes.set(name, index);
  index.catchUp(scope, content);
  return index;
}

/** All that `one of` these sets admits now: the lists in force, and what the run has had attested. */
export function trustedSet(
  evidence: Evidence,
  sets: readonly OriginName[],
  type: ValueType,
  after?: readonly string[],
): TrustedSet {
  const { scope, content, lists } = evidence;
  const listed = sets.flatMap((set) => {
    const source = scope.policy.sources.get(set.source);
    const rows = lists.get(set.source);
    if (source?.kind !== "list" || !rows) return [];
    const isApproved = !isUntrusted(source.fields.get(set.field ?? "")?.label ?? source.whole);
    return [{ set, isApproved, keys: findIndex(rows, indexKeys(source, set.field, type, scope.rules)) }];
  });
  const attested = findMatchIndex(evidence, sets, type, after);

  return {
    size: listed.reduce((size, { keys }) => size + keys.size, attested.size),
    approved: listed.reduce((size, { keys, isApproved }) => size + (isApproved ? keys.size : 0), 0),
    isApproved: (key) => listed.some(({ keys, isApproved }) => isApproved && keys.has(key)),
    find(key) {
      const set = listed.find(({ keys }) => keys.has(key))?.set;
      return set ? { source: set.source, field: set.field } : attested.find(key, scope, content);
    },
  };
}
