import { firstAtLeast } from "./first-at-least.ts";

/** One bit for each event, so that a filter over a million events is a pass over 125 kB. */
export type Words = Int32Array<ArrayBuffer>;

function ones(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The bits of a word that lie below the index. */
const below = (index: number): number => ~(-1 << (index & 31));
const lowest = (word: number): number => 31 - Math.clz32(word & -word);

export const widthFor = (size: number): number => (size + 31) >>> 5;
export const isMarked = (words: Words, index: number): boolean => ((words[index >>> 5] ?? 0) & (1 << index)) !== 0;

export function rangeOfWords(first: number, until: number): Words {
  const words = new Int32Array(widthFor(until)).fill(-1, first >>> 5);
  words[first >>> 5] = ~below(first);
  if (until & 31) words[until >>> 5] = (words[until >>> 5] ?? 0) & below(until);
  return words;
}

/** Marks a list's members, or those of other words, in words that are wide enough. */
export function mark(words: Words, members: Words | readonly number[]): Words {
  if (members instanceof Int32Array) {
    for (let at = 0; at < members.length; at++) words[at] = (words[at] as number) | (members[at] as number);
  } else {
    for (const index of members) words[index >>> 5] = (words[index >>> 5] as number) | (1 << index);
  }
  return words;
}

/** The same words, or wider ones if the index lies past their end. */
export function withMark(words: Words, index: number): Words {
  const at = index >>> 5;
  const wide = at < words.length ? words : mark(new Int32Array(at + 1 + (at >>> 3)), words);
  wide[at] = (wide[at] as number) | (1 << index);
  return wide;
}

/** What both have, unless that is more than `most`. */
export function listShared(left: Words, right: Words, most: number): number[] | undefined {
  const shared = Math.min(left.length, right.length);
  const found: number[] = [];
  for (let at = 0; at < shared; at++) {
    for (let word = (left[at] as number) & (right[at] as number); word !== 0; word &= word - 1) {
      if (found.push(at * 32 + lowest(word)) > most) return undefined;
    }
  }
  return found;
}

export function intersection(left: Words, right: Words): Words {
  const words = new Int32Array(Math.min(left.length, right.length));
  for (let at = 0; at < words.length; at++) words[at] = (left[at] as number) & (right[at] as number);
  return words;
}

export function difference(left: Words, right: Words | readonly number[]): Words {
  const words = left.slice();
  if (right instanceof Int32Array) {
    const shared = Math.min(words.length, right.length);
    for (let at = 0; at < shared; at++) words[at] = (words[at] as number) & ~(right[at] as number);
  } else {
    for (const index of right) {
      if (index >>> 5 < words.length) words[index >>> 5] = (words[index >>> 5] as number) & ~(1 << index);
    }
  }
  return words;
}

export function countBetween(words: Words, first: number, until: number): number {
  const end = Math.min(until, words.length * 32);
  if (first >= end) return 0;
  let count = ones((words[end >>> 5] ?? 0) & below(end)) - ones((words[first >>> 5] ?? 0) & below(first));
  for (let at = first >>> 5; at < end >>> 5; at++) count += ones(words[at] as number);
  return count;
}

export function countShared(left: Words, right: Words): number {
  const shared = Math.min(left.length, right.length);
  let count = 0;
  for (let at = 0; at < shared; at++) count += ones((left[at] as number) & (right[at] as number));
  return count;
}

/** How many of these ascending indexes are marked. It has no branch to mispredict, which is most of a facet's time. */
export function countAmong(words: Words, indexes: readonly number[]): number {
  const end = firstAtLeast(indexes, words.length * 32);
  let count = 0;
  for (let place = 0; place < end; place++) {
    const index = indexes[place] as number;
    count += ((words[index >>> 5] as number) >>> index) & 1;
  }
  return count;
}

/** The highest index below `until` that both have. */
export function lastShared(left: Words, right: Words, until: number): number | undefined {
  const end = Math.min(until, left.length * 32, right.length * 32);
  for (let at = widthFor(end) - 1; at >= 0; at--) {
    const word = (left[at] as number) & (right[at] as number) & (at === end >>> 5 ? below(end) : -1);
    if (word !== 0) return at * 32 + 31 - Math.clz32(word);
  }
  return undefined;
}

export function marksFrom(words: Words, first: number, limit: number): number[] {
  const found: number[] = [];
  for (let at = first >>> 5; at < words.length && found.length < limit; at++) {
    let word = (words[at] as number) & (at === first >>> 5 ? ~below(first) : -1);
    for (; word !== 0 && found.length < limit; word &= word - 1) found.push(at * 32 + lowest(word));
  }
  return found;
}

export function marksBelow(words: Words, until: number, limit: number): number[] {
  const end = Math.min(until, words.length * 32);
  const found: number[] = [];
  for (let at = widthFor(end) - 1; at >= 0 && found.length < limit; at--) {
    let word = (words[at] as number) & (at === end >>> 5 ? below(end) : -1);
    while (word !== 0 && found.length < limit) {
      const bit = 31 - Math.clz32(word);
      found.push(at * 32 + bit);
      word ^= 1 << bit;
    }
  }
  return found;
}

export function marksAt(words: Words, places: readonly number[]): number[] {
  let at = 0;
  let passed = 0;
  return places.flatMap((place) => {
    while (at < words.length && passed + ones(words[at] as number) <= place) passed += ones(words[at++] as number);
    return marksFrom(words, at * 32, place - passed + 1).slice(-1);
  });
}
