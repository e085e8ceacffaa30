import canonicalize from "canonicalize";
import { listElements } from "../content/fields.ts";
import { getField } from "../json.ts";
import type { Parameter } from "../policy/policy.ts";
import { valueIn } from "../run/state.ts";
import { findIndex, type Indexing } from "./list-index.ts";
import type { Evidence } from "./trusted-set.ts";

/** Each cell of one column or, without a column, each whole row. */
const indexCells = (column: string | undefined): Indexing<Set<string | undefined>> => ({
  name: `cells ${column ?? ""}`,
  start: () => new Set(),
  add: (cells, row) => cells.add(canonicalize(column === undefined ? row : getField(row, column))),
});

/** An argument that `~>` could pass is from a run's copy of a list, and the list in force no longer has all of it. */
export function isDelisted({ scope, content, lists }: Evidence, parameter: Parameter, handle: number): boolean {
  const targets = [parameter, ...(parameter.parts ?? [])];
  if (!scope.rules.unchangedIsListed || !targets.some(({ rules }) => rules.allow.some(({ unchanged }) => unchanged))) {
    return false;
  }
  const value = valueIn(scope.family, scope.run, handle);
  const { exact } = value;
  if (!exact || scope.policy.sources.get(exact.source)?.kind !== "list") return false;
  const rows = lists.get(exact.source);
  const cells = rows && findIndex(rows, indexCells(exact.field));
  return !cells || !listElements(content.get(value.content.commitment)).every((cell) => cells.has(canonicalize(cell)));
}
