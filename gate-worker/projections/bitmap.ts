import { firstAtLeast } from "./first-at-least.ts";

/** A set of event indexes that can be counted against a selection, or turned into one. */
export interface IndexSet {
  /** How many words its bitmap has. */
  readonly width: number;
  has(index: number): boolean;
  /** Sets its members' bits, in at least `width` words. */
  markIn(words: Int32Array): void;
  /** `members` are the selection's, ascending, where they are few enough to be worth asking for one by one. */
  countIn(selection: Bitmap, members?: readonly number[]): number;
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
  words: Int32Array<ArrayBuffer>;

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
    const [first, second] = sets;
    return first && !second ? first.toBitmap() : Bitmap.copyOf(sets);
  }

  /** Their union, in words of its own. */
  static copyOf(sets: readonly IndexSet[]): Bitmap {
    const words = new Int32Array(sets.reduce((widest, { width }) => Math.max(widest, width), 0));
    for (const set of sets) set.markIn(words);
    return new Bitmap(words);
  }

  get width(): number {
    return this.words.length;
  }

  markIn(words: Int32Array): void {
    const own = this.words;
    for (let at = 0; at < own.length; at++) words[at] = (words[at] as number) | (own[at] as number);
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
    const [own, { words }] = [this.words, Bitmap.copyOf([set])];
    const shared = Math.min(own.length, words.length);
    for (let at = 0; at < shared; at++) words[at] = (words[at] as number) & (own[at] as number);
    return new Bitmap(words.subarray(0, shared));
  }

  without(set: IndexSet): Bitmap {
    const own = this.words;
    const words = new Int32Array(Math.max(own.length, set.width));
    set.markIn(words);
    for (let at = 0; at < own.length; at++) words[at] = (own[at] as number) & ~(words[at] as number);
    return new Bitmap(words.subarray(0, own.length));
  }

  or(set: IndexSet): Bitmap {
    return Bitmap.copyOf([this, set]);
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

  countIn({ words: selected }: Bitmap, members?: readonly number[]): number {
    if (members) return this.countAmong(members);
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
