import type { Rows } from "../content/list.ts";
import type { JsonObject } from "../json.ts";

/** How to make one lookup structure from a list's rows. Two with the same name make the same. */
export interface Indexing<Index> {
  readonly name: string;
  start(): Index;
  add(index: Index, row: JsonObject): void;
}

/** Rows never change, so all runs share their indexes, and so does every version of the tree that keeps the list. */
const built = new WeakMap<Rows, Map<string, unknown>>();

/** Builds an index that is not there yet, one row for each step, so that a caller can pause. */
export function* buildIndex(rows: Rows, { name, start, add }: Indexing<unknown>): Generator<void> {
  if (built.get(rows)?.has(name)) return;
  const index = start();
  for (const row of rows) yield add(index, row);
  built.set(rows, (built.get(rows) ?? new Map()).set(name, index));
}

export function findIndex<Index>(rows: Rows, indexing: Indexing<Index>): Index {
  if (!built.get(rows)?.has(indexing.name)) for (const _ of buildIndex(rows, indexing));
  return built.get(rows)?.get(indexing.name) as Index;
}
