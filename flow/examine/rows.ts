import { listElements, valuesAt } from "../content/fields.ts";
import type { Rows } from "../content/list.ts";
import { getField, type Json, type JsonObject } from "../json.ts";
import { isUntrusted } from "../label.ts";
import { type Cell, type ConditionScope, MOST_TRIES } from "../policy/condition.ts";
import type { Relation, Tool } from "../policy/policy.ts";
import { listTerms } from "../policy/term.ts";
import { runAndAncestors, type Value } from "../run/state.ts";
import { lookAlikeKey } from "../types/compare.ts";
import { conform } from "../types/conform.ts";
import { matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import { typeUnder } from "../types/wide.ts";
import type { RunContent } from "./content.ts";
import { findIndex, type Indexing } from "./list-index.ts";
import { mayHold, wasGiven } from "./sent.ts";
import type { Evidence } from "./trusted-set.ts";

type Columns = readonly Pick<Cell, "column" | "type">[];

const nameColumns = (columns: Columns): string =>
  JSON.stringify(columns.map(({ column, type }) => [column, type.kind]));

/** Each part has its length before it, so no two lists of keys are spelled alike. */
const joinKeys = (keys: readonly string[]): string =>
  keys.length === 1 ? keys.join() : keys.map((key) => `${key.length} ${key}`).join("");

/** Undefined if one of the cells is empty: such a row equals nothing. */
function keyOfRow(row: JsonObject, columns: Columns): string | undefined {
  const keys: string[] = [];
  for (const { column, type } of columns) {
    const key = lookAlikeKey(type, getField(row, column) ?? null);
    if (key === undefined) return undefined;
    keys.push(key);
  }
  return joinKeys(keys);
}

/** Most keys have one row, which is kept bare. */
export const indexByColumns = (columns: Columns): Indexing<Map<string, JsonObject | JsonObject[]>> => ({
  name: `rows ${nameColumns(columns)}`,
  start: () => new Map(),
  add(index, row) {
    const key = keyOfRow(row, columns);
    if (key === undefined) return;
    const held = index.get(key);
    if (Array.isArray(held)) held.push(row);
    else index.set(key, held ? [held, row] : row);
  },
});

function findInList(rows: Rows, cells: readonly Cell[]): Rows {
  if (cells.length === 0) return rows;
  const index = findIndex(rows, indexByColumns(cells));
  const found = index.get(joinKeys(cells.map(({ key }) => key))) ?? [];
  return Array.isArray(found) ? found : [found];
}

interface Returned {
  readonly row: JsonObject;
  readonly value: Value;
  isReadBack?: boolean;
}

/** The records that one run has had attested, for one relation. It takes in each value once. */
export interface RowIndex {
  readonly taken: Map<string, number>;
  readonly rows: Map<string, Returned[]>;
}

/** The cells that the relation looks at. One that is not trusted as the source was declared then, or lacks its type, is empty. */
function recordsIn(value: Value, { set }: Relation, used: Columns, content: RunContent): JsonObject[] {
  const { fields } = value;
  if (fields?.source.name !== set.source || fields.source.kind === "list" || isUntrusted(fields.carried.label))
    return [];
  if (!content.has(value.content.commitment)) return [];
  const trusted = used.flatMap(({ column, type }) => {
    const field = fields.source.fields.get(set.field === undefined ? column : `${set.field}.${column}`);
    return field && !isUntrusted(field.label) ? { column, type, anyKey: field.anyKey } : [];
  });
  const whole = content.exact(value);
  const records = set.field === undefined ? listElements(whole) : valuesAt(whole, set.field, trusted[0]?.anyKey);
  return records.map((record) =>
    Object.fromEntries(
      trusted.flatMap(({ column, type }): [string, Json][] => {
        const [cell, another] = valuesAt(record, column);
        const exact = cell === undefined || another !== undefined ? undefined : conform(type, cell);
        return exact === undefined ? [] : [[column, exact]];
      }),
    ),
  );
}

/**
 * A lookup repeats the one value that it was asked for, and the rest of the record is its answer. A record that repeats
 * more, or holds what the run wrote through another tool, may be the run's own words. The guarded tool's earlier calls
 * do not count, or no supplier could be paid twice.
 */
function isReadBack(evidence: Evidence, guarded: Tool, { row, value }: Returned, used: Columns): boolean {
  const { calls, sent } = evidence.scope.family;
  const needles = used.flatMap(({ column, type }) => {
    const key = matchKey(type, getField(row, column) ?? null);
    return key === undefined ? [] : { type, key };
  });
  const lookup = calls.get(value.fields?.call ?? -1);
  const answers = needles.filter((needle) => !lookup || !wasGiven(evidence, lookup, needle));
  if (answers.length === 0 || needles.length - answers.length > 1) return true;
  return sent.some(({ at, commitment, type }) => {
    const call = calls.get(at);
    const hasPassed = call?.declared?.name === guarded.name && call.decided.body.verdict === "allow";
    if (at > value.index || call?.declared?.lookup || hasPassed) return false;
    return answers.some((needle) => mayHold(evidence, commitment, type, needle));
  });
}

function findInRun(evidence: Evidence, tool: Tool, relation: Relation, cells: readonly Cell[]): Rows {
  const { scope, content } = evidence;
  const types = new Map<string, ValueType>(
    listTerms(relation.has).flatMap(({ argument, column }) => (column ? [[argument, column]] : [])),
  );
  const used = [...types].map(([column, type]) => ({ column, type: typeUnder(scope.rules, type) }));
  const name = JSON.stringify([scope.run.id, tool.name, relation.set, used, nameColumns(cells)]);
  const index: RowIndex = content.rowIndexes.get(name) ?? { taken: new Map(), rows: new Map() };
  content.rowIndexes.set(name, index);
  for (const { id, attested } of runAndAncestors(scope.run)) {
    let taken = index.taken.get(id) ?? 0;
    for (const value of attested.slice(taken)) {
      for (const row of recordsIn(value, relation, used, content)) {
        const key = keyOfRow(row, cells);
        if (key !== undefined && !index.rows.get(key)?.push({ row, value })) index.rows.set(key, [{ row, value }]);
      }
      index.taken.set(id, ++taken);
    }
  }
  const found = index.rows.get(joinKeys(cells.map(({ key }) => key))) ?? [];
  // In the order of their events, which does not depend on when the index caught up.
  return found
    .toSorted((a, b) => a.value.index - b.value.index)
    .slice(0, MOST_TRIES)
    .flatMap((returned) => {
      returned.isReadBack ??= isReadBack(evidence, tool, returned, used);
      return returned.isReadBack ? [] : [returned.row];
    });
}

/** The rows of a relation's set that have these cells. Only a list that is there can show that there are no others. */
export function findRows(
  evidence: Evidence,
  tool: Tool,
  relation: Relation,
  cells: readonly Cell[],
): ReturnType<ConditionScope["findRows"]> {
  const { source } = relation.set;
  if (evidence.scope.policy.sources.get(source)?.kind !== "list")
    return { rows: findInRun(evidence, tool, relation, cells), isAll: false };
  const rows = evidence.lists.get(source);
  return { rows: rows ? findInList(rows, cells) : [], isAll: rows !== undefined };
}
