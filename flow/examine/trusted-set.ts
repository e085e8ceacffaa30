import type { JsonObject } from "../json.ts";
import type { OriginName, Source } from "../policy/policy.ts";
import type { Scope } from "../run/scope.ts";
import type { ValueType } from "../types/value-type.ts";
import { isWide } from "../types/wide.ts";
import type { Lists, RunContent } from "./content.ts";
import { type Match, MatchIndex } from "./match-index.ts";
import { offeredKeys, type Reading } from "./offered-keys.ts";

/** The state and the content that facts are drawn from. */
export interface Evidence {
  readonly scope: Scope;
  readonly content: RunContent;
  readonly lists: Lists;
}

export interface TrustedSet {
  /** Never less than the number of values that can match. */
  readonly size: number;
  find(key: string): Match | undefined;
}

/** A list belongs to a version of the tree, so all runs share its keys. */
const listKeys = new WeakMap<readonly JsonObject[], Map<string, ReadonlySet<string>>>();

function keysOfList(
  rows: readonly JsonObject[],
  source: Source,
  path: string | undefined,
  type: ValueType,
  reading: Reading,
) {
  const byColumn = listKeys.get(rows) ?? new Map<string, ReadonlySet<string>>();
  listKeys.set(rows, byColumn);
  const column = `${reading.groupedText} ${type.kind} ${isWide(type)} ${path ?? ""}`;
  const field = path === undefined ? undefined : source.fields.get(path);
  const keys = byColumn.get(column) ?? new Set(offeredKeys(type, source, field, rows, reading));
  byColumn.set(column, keys);
  return keys;
}

/** All that `one of` these sets admits now: the lists in force, and what the run has had attested. */
export function trustedSet(
  { scope, content, lists }: Evidence,
  sets: readonly OriginName[],
  type: ValueType,
  after?: readonly string[],
): TrustedSet {
  const { groupedText, issuedFields, version } = scope.rules;
  const reading = { groupedText, issuedFields, after };
  const listed = sets.flatMap((set) => {
    const source = scope.policy.sources.get(set.source);
    const rows = lists.get(set.source);
    return source?.kind === "list" && rows ? [{ set, keys: keysOfList(rows, source, set.field, type, reading) }] : [];
  });

  const name = `${scope.run.id} ${version} ${after ? JSON.stringify(after) : ""} ${type.kind} ${sets.map(({ source, field }) => `${source}/${field ?? ""}`).join(" ")}`;
  const attested = content.matchIndexes.get(name) ?? new MatchIndex(sets, type, reading);
  content.matchIndexes.set(name, attested);
  attested.catchUp(scope, content);

  return {
    size: listed.reduce((size, { keys }) => size + keys.size, attested.size),
    find(key) {
      const set = listed.find(({ keys }) => keys.has(key))?.set;
      return set ? { source: set.source, field: set.field } : attested.find(key, scope, content);
    },
  };
}
