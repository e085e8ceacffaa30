import type { Bitmap, IndexSet } from "../projections/bitmap.ts";

/** Searching a list for one row costs about as much as this many words of a pass over two bitmaps. */
const WORDS_PER_PROBE = 128;

/** Counts many sets against the same rows, by whichever way is shorter. */
export function counterOf(rows: Bitmap): (set: IndexSet) => number {
  const most = Math.floor(rows.words.length / WORDS_PER_PROBE);
  const few = rows.ascending(0, most + 1);
  if (few.length > most) return (set) => set.countIn(rows);
  return (set) => few.reduce((count, index) => count + Number(set.has(index)), 0);
}

/** The values that have rows, most frequent first. */
export function tally(sets: ReadonlyMap<string, IndexSet>, rows: Bitmap): [value: string, count: number][] {
  const countOf = counterOf(rows);
  return [...sets]
    .map(([value, set]): [string, number] => [value, countOf(set)])
    .filter(([, count]) => count > 0)
    .sort(([a, countA], [b, countB]) => countB - countA || a.localeCompare(b));
}
