import { Bitmap } from "./bitmap.ts";
import {
  decodeSegmentNow,
  emptySegment,
  encodeSegment,
  type Measure,
  type Segment,
  type TermField,
} from "./segment.ts";
import { inner, TermLists, type TermStretch } from "./term-lists.ts";

/** Parts of a segment that are stored as lists, and decoded only if a question needs them. */
const LISTS = ["times", "measures", "late"] as const;
type List = (typeof LISTS)[number];

/** It comes first, after its own length. The bytes of the lists and then of the sets follow, in this order. */
interface Header {
  readonly lists: readonly number[];
  /** A late term has a set of its own, with the last event that added to it. */
  readonly sets: readonly (readonly [field: TermField, value: string, bytes: number, lastCause?: number])[];
  /** About how much memory the lists take once they are decoded. */
  readonly listBytes: number;
}

const LENGTH_BYTES = 4;
const BYTES_IN_MEMORY = { number: 8, measure: 80, set: 300 };

export async function encodeTermPeriod({ terms, late, measures, times, firsts }: Segment): Promise<Buffer> {
  const parts: Record<List, Partial<Segment>> = { times: { times, firsts }, measures: { measures }, late: { late } };
  const lists = await Promise.all(LISTS.map((name) => encodeSegment({ ...emptySegment(), ...parts[name] })));
  const sets = [...terms, ...late].map(([field, value, events, causes]) => {
    const packed = Bitmap.pack(events);
    const lastCause = causes?.at(-1);
    const entry = [field, value, packed.length] as const;
    return { packed, entry: lastCause === undefined ? entry : ([...entry, lastCause] as const) };
  });
  const numbers = 2 * late.reduce((count, [, , subjects]) => count + subjects.length, times.length);
  const header: Header = {
    lists: lists.map(({ length }) => length),
    sets: sets.map(({ entry }) => entry),
    listBytes: numbers * BYTES_IN_MEMORY.number + measures.length * BYTES_IN_MEMORY.measure,
  };
  const [text, length] = [Buffer.from(JSON.stringify(header)), Buffer.alloc(LENGTH_BYTES)];
  length.writeUInt32LE(text.length);
  return Buffer.concat([length, text, ...lists, ...sets.map(({ packed }) => packed)]);
}

/** The terms of a whole period, but for those in its summary. */
export class TermPeriod implements TermStretch {
  readonly byteLength: number;
  readonly #own = new Map<TermField, Map<string, Bitmap>>();
  readonly #late = new Map<TermField, Map<string, { readonly set: Bitmap; readonly lastCause: number }>>();
  readonly #lists: (Uint8Array | TermLists)[];

  constructor(stored: Uint8Array) {
    const data = Buffer.from(stored.buffer, stored.byteOffset, stored.byteLength);
    let read = 0;
    function take(bytes: number): Buffer {
      read += bytes;
      return data.subarray(read - bytes, read);
    }
    const { lists, sets, listBytes }: Header = JSON.parse(String(take(take(LENGTH_BYTES).readUInt32LE())));
    this.#lists = lists.map(take);
    for (const [field, value, bytes, lastCause] of sets) {
      const set = Bitmap.unpack(take(bytes));
      if (lastCause === undefined) inner(this.#own, field).set(value, set);
      else inner(this.#late, field).set(value, { set, lastCause });
    }
    this.byteLength = data.length + listBytes + sets.length * BYTES_IN_MEMORY.set;
  }

  #list(name: List): TermLists {
    const place = LISTS.indexOf(name);
    const held = this.#lists[place] as Uint8Array | TermLists;
    this.#lists[place] = held instanceof TermLists ? held : new TermLists().add(decodeSegmentNow(held));
    return this.#lists[place];
  }

  listValues(field: TermField): string[] {
    return [this.#own, this.#late].flatMap((fields) => [...(fields.get(field)?.keys() ?? [])]);
  }

  listSets(field: TermField, value: string, size: number): Bitmap[] {
    const [own, late] = [this.#own.get(field)?.get(value), this.#late.get(field)?.get(value)];
    const sets = own ? [own] : [];
    if (!late) return sets;
    return [...sets, ...(late.lastCause < size ? [late.set] : this.#list("late").listSets(field, value, size))];
  }

  findMeasure(measure: Measure, index: number, size: number) {
    return this.#list("measures").findMeasure(measure, index, size);
  }

  indexAt(time: number): number | undefined {
    return this.#list("times").indexAt(time);
  }

  timeOf(index: number): number {
    return this.#list("times").timeOf(index);
  }
}
