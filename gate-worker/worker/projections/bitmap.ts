import { RoaringBitmap32 } from "roaring-wasm";

/** How much of WebAssembly's memory all sets may take together, and how much is freed at a time. */
const MOST_OPEN_BYTES = 16 * 2 ** 20;
const FREED_BYTES = 2 ** 19;
/** What a set takes besides its members. */
const OWN_BYTES = 512;
const END = 2 ** 32;

const bound = (index: number): number => Math.min(Math.max(index, 0), END);

/**
 * A set of event indexes, as a Roaring bitmap. Only `add` changes one. Every other operation gives a new set, except that
 * the union of one set is that set.
 *
 * The garbage collector does not see WebAssembly's memory, and would free it far too late. So only the newest sets stay
 * open in there. The others are packed into ordinary bytes, and opened again if they are used. No caller frees a set.
 */
export class Bitmap {
  /** Oldest first, each with its size. */
  static readonly #open = new Map<Bitmap, number>();
  static #openBytes = 0;

  #set: RoaringBitmap32 | undefined;
  /** Without either of the two, it is empty. */
  #packed: Uint8Array | undefined;

  static of(indexes: Iterable<number>): Bitmap {
    return Bitmap.#make([], () => new RoaringBitmap32(indexes));
  }

  /** From `first` up to but not including `until`. */
  static range(first: number, until: number): Bitmap {
    return first < until ? Bitmap.#make([], () => RoaringBitmap32.fromRange(bound(first), bound(until))) : new Bitmap();
  }

  static union(sets: readonly Bitmap[]): Bitmap {
    const [first = new Bitmap(), second] = sets;
    return second ? Bitmap.#make(sets, (...all) => RoaringBitmap32.orMany(all)) : first;
  }

  /** From what `pack` gave. The bytes are read only when the set is used. */
  static unpack(packed: Uint8Array): Bitmap {
    const bitmap = new Bitmap();
    bitmap.#packed = packed;
    return bitmap;
  }

  /** In Roaring's portable format, as small as it gets. */
  static pack(indexes: readonly number[]): Uint8Array {
    const set = new RoaringBitmap32(indexes);
    set.runOptimize();
    const packed = set.serialize("portable");
    set.dispose();
    return packed;
  }

  static #make(from: readonly Bitmap[], combine: (...sets: RoaringBitmap32[]) => RoaringBitmap32): Bitmap {
    const bitmap = new Bitmap();
    bitmap.#hold(combine(...Bitmap.#openAll(from)));
    return bitmap;
  }

  /** They stay open until the next call. */
  static #openAll(bitmaps: readonly Bitmap[]): RoaringBitmap32[] {
    if (Bitmap.#openBytes > MOST_OPEN_BYTES) {
      for (const oldest of Bitmap.#open.keys()) {
        oldest.#close();
        if (Bitmap.#openBytes <= MOST_OPEN_BYTES - FREED_BYTES) break;
      }
    }
    return bitmaps.map(
      (one) =>
        one.#set ??
        one.#hold(one.#packed ? RoaringBitmap32.deserialize(one.#packed, "portable") : new RoaringBitmap32()),
    );
  }

  #hold(set: RoaringBitmap32): RoaringBitmap32 {
    this.#set = set;
    this.#weigh(OWN_BYTES + set.getSerializationSizeInBytes("portable"));
    return set;
  }

  #weigh(added: number): void {
    Bitmap.#open.set(this, (Bitmap.#open.get(this) ?? 0) + added);
    Bitmap.#openBytes += added;
  }

  #close(): void {
    if (this.#set?.isEmpty === false) this.#packed ??= this.#set.serialize("portable");
    this.#set?.dispose();
    this.#set = undefined;
    Bitmap.#openBytes -= Bitmap.#open.get(this) ?? 0;
    Bitmap.#open.delete(this);
  }

  get #own(): RoaringBitmap32 {
    return this.#set ?? (Bitmap.#openAll([this])[0] as RoaringBitmap32);
  }

  #with(other: Bitmap) {
    return Bitmap.#openAll([this, other]) as [RoaringBitmap32, RoaringBitmap32];
  }

  get isEmpty(): boolean {
    return this.#own.isEmpty;
  }

  add(index: number): void {
    this.#own.add(index);
    this.#packed = undefined;
    this.#weigh(Uint16Array.BYTES_PER_ELEMENT);
  }

  has(index: number): boolean {
    return this.#own.has(index);
  }

  and(other: Bitmap): Bitmap {
    return Bitmap.#make([this, other], RoaringBitmap32.and);
  }

  without(other: Bitmap): Bitmap {
    return Bitmap.#make([this, other], RoaringBitmap32.andNot);
  }

  or(other: Bitmap): Bitmap {
    return Bitmap.#make([this, other], RoaringBitmap32.or);
  }

  /** How many members lie from `first` up to but not including `until`. */
  count(first = 0, until = END): number {
    return first < until ? this.#own.rangeCardinality(bound(first), bound(until)) : 0;
  }

  countIn(other: Bitmap): number {
    const [own, theirs] = this.#with(other);
    return own.andCardinality(theirs);
  }

  meets(other: Bitmap): boolean {
    const [own, theirs] = this.#with(other);
    return own.intersects(theirs);
  }

  /** The members from `first` up to but not including `until`, upward. */
  between(first: number, until: number): Uint32Array {
    return first < until ? this.#own.rangeUint32Array(bound(first), bound(until)) : new Uint32Array();
  }

  /** The members from `first` upward. */
  ascending(first = 0, limit = END): number[] {
    const beyond = limit < END ? this.#own.at(this.count(0, first) + limit) : undefined;
    return Array.from(this.between(first, beyond ?? END));
  }

  /** The members below `until`, downward. */
  descending(until = END, limit = END): number[] {
    const lowest = this.#own.at(Math.max(0, this.count(0, until) - limit));
    return Array.from(this.between(lowest ?? END, until)).reverse();
  }

  /** The members at these places among all, counting from 0. */
  pick(places: readonly number[]): number[] {
    return places.flatMap((place) => this.#own.at(place) ?? []);
  }
}
