import { firstAtLeast } from "./first-at-least.ts";
import * as dense from "./words.ts";

/** A set of up to so many is a list, so that work on a narrow answer does not grow with the log. */
const FEW = 256;
/** From this share of all events on, words take less memory than a list. */
const DENSE = 1 / 64;

type Held = number[] | dense.Words;

const isList = (held: Held): held is number[] => Array.isArray(held);
const widthOf = (held: Held): number => (isList(held) ? dense.widthFor((held.at(-1) ?? -1) + 1) : held.length);

/**
 * A set of event indexes: a sorted list while they are few, and one bit for each event once they are many. Only `add`
 * changes one. Every other operation gives a new set, except that the union of one set is that set.
 */
export class Bitmap {
  #held: Held = [];
  #listedShare = 0;

  /** For a set that is kept, and that grows at its end. It stays a list for as long as that takes less memory. */
  static postings(): Bitmap {
    const postings = new Bitmap();
    postings.#listedShare = DENSE;
    return postings;
  }

  static of(indexes: Iterable<number>): Bitmap {
    const bitmap = new Bitmap();
    for (const index of indexes) bitmap.add(index);
    return bitmap;
  }

  /** It takes the words over. */
  static ofWords(words: dense.Words): Bitmap {
    return Bitmap.#holding(dense.listShared(words, words, FEW) ?? words);
  }

  /** From `first` up to but not including `until`. */
  static range(first: number, until: number): Bitmap {
    if (until - first > FEW) return Bitmap.#holding(dense.rangeOfWords(first, until));
    return Bitmap.#holding(Array.from({ length: until - first }, (_, place) => first + place));
  }

  static union(sets: readonly Bitmap[]): Bitmap {
    const [first, second] = sets;
    if (first && !second) return first;
    const parts = sets.map((set) => set.#held);
    const listed = parts.reduce((sum, part) => sum + (isList(part) ? part.length : Number.POSITIVE_INFINITY), 0);
    if (listed <= FEW) return Bitmap.of(parts.filter(isList).flat());
    const width = parts.reduce((widest, part) => Math.max(widest, widthOf(part)), 0);
    return Bitmap.#holding(parts.reduce<dense.Words>(dense.mark, new Int32Array(width)));
  }

  static #holding(held: Held): Bitmap {
    const bitmap = new Bitmap();
    bitmap.#held = held;
    return bitmap;
  }

  static #ofList(ascending: number[]): Bitmap {
    const bitmap = Bitmap.#holding(ascending);
    if (ascending.length > FEW) bitmap.#held = bitmap.toWords();
    return bitmap;
  }

  get isEmpty(): boolean {
    return this.ascending(0, 1).length === 0;
  }

  /** To be read and not changed: they may be its own. */
  toWords(): dense.Words {
    const held = this.#held;
    return isList(held) ? dense.mark(new Int32Array(widthOf(held)), held) : held;
  }

  add(index: number): void {
    const held = this.#held;
    if (!isList(held)) {
      this.#held = dense.withMark(held, index);
      return;
    }
    const place = index > (held.at(-1) ?? -1) ? held.length : firstAtLeast(held, index);
    if (place === held.length) held.push(index);
    else if (held[place] !== index) held.splice(place, 0, index);
    if (held.length > FEW && held.length > (held.at(-1) ?? 0) * this.#listedShare) this.#held = this.toWords();
  }

  has(index: number): boolean {
    const held = this.#held;
    return isList(held) ? held[firstAtLeast(held, index)] === index : dense.isMarked(held, index);
  }

  and(other: Bitmap): Bitmap {
    const [list, rest] = this.#shorterList(other);
    if (list) return Bitmap.#ofList(list.filter((index) => rest.has(index)));
    const [left, right] = [this.toWords(), other.toWords()];
    return Bitmap.#holding(dense.listShared(left, right, FEW) ?? dense.intersection(left, right));
  }

  without(other: Bitmap): Bitmap {
    const held = this.#held;
    if (isList(held)) return Bitmap.#ofList(held.filter((index) => !other.has(index)));
    return Bitmap.ofWords(dense.difference(held, other.#held));
  }

  or(other: Bitmap): Bitmap {
    return Bitmap.union([this, other]);
  }

  /** How many members lie from `first` up to but not including `until`. */
  count(first = 0, until = Number.POSITIVE_INFINITY): number {
    const held = this.#held;
    if (!isList(held)) return dense.countBetween(held, first, until);
    return Math.max(0, firstAtLeast(held, until) - firstAtLeast(held, first));
  }

  countIn(other: Bitmap): number {
    const [list, rest] = this.#shorterList(other);
    if (!list) return dense.countShared(this.toWords(), other.toWords());
    const held = rest.#held;
    if (!isList(held)) return dense.countAmong(held, list);
    return list.reduce((count, index) => count + Number(rest.has(index)), 0);
  }

  meets(other: Bitmap): boolean {
    return this.lastIn(other) !== undefined;
  }

  /** The newest member below `until` that the other has too. */
  lastIn(other: Bitmap, until = Number.POSITIVE_INFINITY): number | undefined {
    const [list, rest] = this.#shorterList(other);
    if (list) return list.findLast((index) => index < until && rest.has(index));
    return dense.lastShared(this.toWords(), other.toWords(), until);
  }

  /** The members from `first` upward. */
  ascending(first = 0, limit = Number.POSITIVE_INFINITY): number[] {
    const held = this.#held;
    if (!isList(held)) return dense.marksFrom(held, first, limit);
    const start = firstAtLeast(held, first);
    return held.slice(start, start + limit);
  }

  /** The members below `until`, downward. */
  descending(until = Number.POSITIVE_INFINITY, limit = Number.POSITIVE_INFINITY): number[] {
    const held = this.#held;
    if (!isList(held)) return dense.marksBelow(held, until, limit);
    const end = firstAtLeast(held, until);
    return held.slice(Math.max(0, end - limit), end).reverse();
  }

  /** The members at these places among all, counting from 0. The places must ascend. */
  pick(places: readonly number[]): number[] {
    const held = this.#held;
    return isList(held) ? places.flatMap((place) => held[place] ?? []) : dense.marksAt(held, places);
  }

  /** The shorter list of the two, if either is one, and the set that it is to be looked up in. */
  #shorterList(other: Bitmap): [list: number[] | undefined, rest: Bitmap] {
    const [own, theirs] = [this.#held, other.#held];
    if (isList(own) && (!isList(theirs) || own.length <= theirs.length)) return [own, other];
    return [isList(theirs) ? theirs : undefined, this];
  }
}
