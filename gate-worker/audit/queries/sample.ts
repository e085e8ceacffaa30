import { hash } from "node:crypto";
import { Refusal } from "../../../flow/refusal.ts";
import type { Bitmap } from "../../worker/index.ts";

const LARGEST_SAMPLE = 500;
const LONGEST_SEED = 200;

export interface Sampling {
  readonly seed: string;
  readonly size: number;
}

/**
 * A simple random sample without replacement, newest first, which anyone can draw again: the nth draw is the row
 * whose place among all, oldest first, is SHA-256 of "SEED,n" modulo their number. A row drawn twice is passed over.
 */
export function drawSample(rows: Bitmap, { seed, size }: Sampling): number[] {
  if (!Number.isInteger(size) || size < 1 || size > LARGEST_SAMPLE)
    throw new Refusal("invalid", `A sample has 1 to ${LARGEST_SAMPLE} rows.`);
  if (seed === "" || seed.length > LONGEST_SEED)
    throw new Refusal("invalid", `A seed has 1 to ${LONGEST_SEED} characters.`);
  const total = rows.count();
  if (total <= size) return rows.descending();
  const places = new Set<number>();
  for (let draw = 1; places.size < size; draw++)
    places.add(Number(BigInt(`0x${hash("sha256", `${seed},${draw}`)}`) % BigInt(total)));
  return rows.pick([...places].sort((a, b) => a - b)).reverse();
}
