import type { Bitmap, IndexSet } from "../projections/bitmap.ts";

/** Counts many sets against the same rows, by whichever way is shorter. */
export function counterOf(rows: Bitmap): (set: IndexSet) => number {
  const members = rows.count() * 2 < rows.width ? rows.ascending() : undefined;
  return (set) => set.countIn(rows, members);
}

/** The values that have rows, most frequent first. */
export function tally(sets: ReadonlyMap<string, IndexSet>, rows: Bitmap): [value: string, count: number][] {
  const countOf = counterOf(rows);
  return [...sets]
    .map(([value, set]): [string, number] => [value, countOf(set)])
    .filter(([, count]) => count > 0)
    .sort(([a, countA], [b, countB]) => countB - countA || a.localeCompare(b));
}
