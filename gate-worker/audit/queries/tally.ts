import type { Bitmap } from "../../worker/index.ts";

/** The values that have rows, most frequent first. */
export function tally(sets: ReadonlyMap<string, Bitmap>, rows: Bitmap): [value: string, count: number][] {
  return [...sets]
    .map(([value, set]): [string, number] => [value, set.countIn(rows)])
    .filter(([, count]) => count > 0)
    .sort(([a, countA], [b, countB]) => countB - countA || a.localeCompare(b));
}
