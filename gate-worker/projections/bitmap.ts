import { firstAtLeast } from "./first-at-least.ts";

/** A set of event indexes that can be counted against a selection, or turned into one. */
export interface IndexSet {
  has(index: number): boolean;
  countIn(selection: Bitmap): number;
  meets(selection: Bitmap): boolean;
  toBitmap(): Bitmap;
}

function ones(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

const wordsFor = (size: number): number => (size + 31) >>> 5;
/** The bits of a word that lie below the index. */
const below = (index: number): number => ~(-1 << (index & 31));

/** One bit for each event, so that a filter over a million events is a pass over 125 kB. Only `add` changes one. */
export class Bitmap implements IndexSet {
  words: Int32Array;

  constructor(words = new Int32Array(0)) {
    this.words = words;
  }

  static of(indexes: Iterable<number>): Bitmap {
    const bitmap = new Bitmap();
    for (const index of indexes) bitmap.add(index);
    return bitmap;
  }

  /** From `first` up to but not including `until`. */
  static range(first: number, until: number): Bitmap {
    if (first >= until) return new Bitmap();
    const words = new Int32Array(wordsFor(until)).fill(-1, first >>> 5);
    words[first >>> 5] = ~below(first);
    if (until & 31) words[until >>> 5] = (words[until >>> 5] ?? 0) & below(until);
    return new Bitmap(words);
  }

  static union(sets: readonly IndexSet[]): Bitmap {
    const [first, ...others] = sets;
    return others.reduce<Bitmap>((all, set) => all.or(set), first?.toBitmap() ?? new Bitmap());
  }

  add(index: number): void {
    const at = index >>> 5;
    if (at >= this.words.length) {
      const grown = new Int32Array(at + 1 + (at >>> 3));
      grown.set(this.words);
      this.words = grown;
    }
    this.words[at] = (this.words[at] ?? 0) | (1 << index);
  }

  has(index: number): boolean {
    return ((this.words[index >>> 5] ?? 0) & (1 << index)) !== 0;
  }

  toBitmap(): Bitmap {
    return this;
  }

  and(set: IndexSet): Bitmap {
    const other = set.toBitmap().words;
    const words = this.words.slice(0, other.length);
    for (let at = 0; at < words.length; at++) words[at] = (words[at] ?? 0) & (other[at] ?? 0);
    return new Bitmap(words);
  }

  without(set: IndexSet): Bitmap {
    const other = set.toBitmap().words;
    const words = this.words.slice();
    const shared = Math.min(words.length, other.length);
    for (let at = 0; at < shared; at++) words[at] = (words[at] ?? 0) & ~(other[at] ?? 0);
    return new Bitmap(words);
  }

  or(set: IndexSet): Bitmap {
    const other = set.toBitmap().words;
    const [longer, shorter] = other.length > this.words.length ? [other, this.words] : [this.words, other];
    const words = longer.slice();
    for (let at = 0; at < shorter.length; at++) words[at] = (words[at] ?? 0) | (shorter[at] ?? 0);
    return new Bitmap(words);
  }

  /** How many members lie from `first` up to but not including `until`. */
  count(first = 0, until = this.words.length * 32): number {
    const { words } = this;
    const end = Math.min(until, words.length * 32);
    if (first >= end) return 0;
    let count = ones((words[end >>> 5] ?? 0) & below(end)) - ones((words[first >>> 5] ?? 0) & below(first));
    for (let at = first >>> 5; at < end >>> 5; at++) count += ones(words[at] ?? 0);
    return count;
  }

  countIn({ words: selected }: Bitmap): number {
    const { words } = this;
    const shared = Math.min(words.length, selected.length);
    let count = 0;
    for (let at = 0; at < shared; at++) count += ones((words[at] ?? 0) & (selected[at] ?? 0));
    return count;
  }

  /** How many of these ascending indexes are members. It has no branch to mispredict, which is most of a facet's time. */
  countAmong(indexes: readonly number[]): number {
    const { words } = this;
    const end = firstAtLeast(indexes, words.length * 32);
    let count = 0;
    for (let place = 0; place < end; place++) {
      const index = indexes[place] as number;
      count += ((words[index >>> 5] as number) >>> index) & 1;
    }
    return count;
  }

  meets({ words: selected }: Bitmap): boolean {
    const { words } = this;
    for (let at = Math.min(words.length, selected.length) - 1; at >= 0; at--) {
      if (((words[at] ?? 0) & (selected[at] ?? 0)) !== 0) return true;
    }
    return false;
  }

  /** The members from `first` upward. */
  ascending(first = 0, limit = Number.POSITIVE_INFINITY): number[] {
    const { words } = this;
    const found: number[] = [];
    for (let at = first >>> 5; at < words.length && found.length < limit; at++) {
      let word = (words[at] ?? 0) & (at === first >>> 5 ? ~below(first) : -1);
      for (; word !== 0 && found.length < limit; word &= word - 1) found.push(at * 32 + 31 - Math.clz32(word & -word));
    }
    return found;
  }

  /** The members below `until`, downward. */
  descending(until = Number.POSITIVE_INFINITY, limit = Number.POSITIVE_INFINITY): number[] {
    const { words } = this;
    const end = Math.min(until, words.length * 32);
    const found: number[] = [];
    for (let at = end >>> 5; at >= 0 && found.length < limit; at--) {
      let word = (words[at] ?? 0) & (at === end >>> 5 ? below(end) : -1);
      while (word !== 0 && found.length < limit) {
        const bit = 31 - Math.clz32(word);
        found.push(at * 32 + bit);
        word ^= 1 << bit;
      }
    }
    return found;
  }

  /** The members at these places among all, counting from 0. The places must ascend. */
  pick(places: readonly number[]): number[] {
    const { words } = this;
    let at = 0;
    let passed = 0;
    return places.flatMap((place) => {
      while (at < words.length && passed + ones(words[at] ?? 0) <= place) passed += ones(words[at++] ?? 0);
      return this.ascending(at * 32, place - passed + 1).slice(-1);
    });
  }
}
