import { Bitmap, type IndexSet } from "./bitmap.ts";
import { firstAtLeast } from "./first-at-least.ts";

/** From this share of all events on, a bitmap is smaller than a list. */
const DENSE = 1 / 64;
const SHORT_LIST = 256;
/** Searching a list for one event costs about as much as looking this many up in a bitmap. */
const SEARCH_COST = 64;

/** The events that have one term: a sorted list while they are few, and a bitmap once they are many. */
export class Postings implements IndexSet {
  #held: number[] | Bitmap = [];

  add(index: number): void {
    const held = this.#held;
    if (!Array.isArray(held)) return void held.add(index);
    const place = index > (held.at(-1) ?? -1) ? held.length : firstAtLeast(held, index);
    if (place === held.length) held.push(index);
    else if (held[place] !== index) held.splice(place, 0, index);
    if (held.length > SHORT_LIST && held.length > (held.at(-1) ?? 0) * DENSE) this.#held = Bitmap.of(held);
  }

  has(index: number): boolean {
    const held = this.#held;
    return Array.isArray(held) ? held[firstAtLeast(held, index)] === index : held.has(index);
  }

  countIn(selection: Bitmap, members?: readonly number[]): number {
    const held = this.#held;
    if (!Array.isArray(held)) return held.countIn(selection, members);
    if (!members || members.length * SEARCH_COST > held.length) return selection.countAmong(held);
    return members.reduce((count, index) => count + Number(this.has(index)), 0);
  }

  meets(selection: Bitmap): boolean {
    const held = this.#held;
    return Array.isArray(held) ? held.some((index) => selection.has(index)) : held.meets(selection);
  }

  /** The newest member below `until` that is also in the selection. */
  lastIn(selection: Bitmap, until = Number.POSITIVE_INFINITY): number | undefined {
    const held = this.#held;
    if (!Array.isArray(held)) {
      const [newest] = held.descending(until, 1);
      return newest === undefined || selection.has(newest) ? newest : held.and(selection).descending(until, 1)[0];
    }
    return held.findLast((index) => index < until && selection.has(index));
  }

  get width(): number {
    const held = this.#held;
    return Array.isArray(held) ? ((held.at(-1) ?? -1) + 32) >>> 5 : held.width;
  }

  markIn(words: Int32Array): void {
    const held = this.#held;
    if (!Array.isArray(held)) return void held.markIn(words);
    for (const index of held) words[index >>> 5] = (words[index >>> 5] as number) | (1 << index);
  }

  toBitmap(): Bitmap {
    return Array.isArray(this.#held) ? Bitmap.copyOf([this]) : this.#held;
  }
}
