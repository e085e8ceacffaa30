import { Bitmap } from "./bitmap.ts";
import { firstAtLeast } from "./first-at-least.ts";
import type { Measure, Segment, TermField } from "./segment.ts";

/** A measure, with those that it replaced. */
export interface Measured {
  readonly value: number;
  /** The event that gave it. */
  readonly since: number;
  readonly earlier: Measured | undefined;
}

/** Some of the term index. Each answer is as of the log's first `size` events, though a set may hold later ones too. */
export interface TermSource {
  listValues(field: TermField): Iterable<string>;
  /** Their union is the events that have the term. */
  listSets(field: TermField, value: string, size: number): Bitmap[];
}

/** The terms of a stretch of the log, with its measures and times. */
export interface TermStretch extends TermSource {
  findMeasure(measure: Measure, index: number, size: number): Measured | undefined;
  /** Its first event at or after an instant. */
  indexAt(time: number): number | undefined;
  timeOf(index: number): number;
}

export function inner<Name, Key, Value>(maps: Map<Name, Map<Key, Value>>, name: Name): Map<Key, Value> {
  const map = maps.get(name) ?? new Map<Key, Value>();
  maps.set(name, map);
  return map;
}

/** The events that have a term, in the order of those that gave it to them. A set that was given out never changes. */
class Postings {
  readonly subjects: number[] = [];
  /** Empty where the events have the term by themselves. */
  readonly causes: number[] = [];
  #set = new Bitmap();
  #inSet = 0;

  asOf(size: number): Bitmap {
    const count = this.causes.length > 0 ? firstAtLeast(this.causes, size) : this.subjects.length;
    if (count < this.#inSet) return Bitmap.of(this.subjects.slice(0, count));
    if (count > this.#inSet) this.#set = this.#set.or(Bitmap.of(this.subjects.slice(this.#inSet, count)));
    this.#inSet = count;
    return this.#set;
  }
}

/** Segments, folded in memory. */
export class TermLists implements TermStretch {
  readonly #own = new Map<TermField, Map<string, Postings>>();
  readonly #late = new Map<TermField, Map<string, Postings>>();
  readonly #measures = new Map<Measure, Map<number, Measured>>();
  readonly #times: number[] = [];
  readonly #firsts: number[] = [];

  /** What events before `from` gave is here already. */
  add({ terms, late, measures, times, firsts }: Segment, from = 0): this {
    function postingsOf(fields: Map<TermField, Map<string, Postings>>, field: TermField, value: string) {
      const postings = inner(fields, field).get(value) ?? new Postings();
      inner(fields, field).set(value, postings);
      return postings;
    }
    for (const [field, value, indexes] of terms) {
      const { subjects } = postingsOf(this.#own, field, value);
      for (const index of indexes) if (index >= from) subjects.push(index);
    }
    for (const [field, value, subjects, causes] of late) {
      const postings = postingsOf(this.#late, field, value);
      for (let place = firstAtLeast(causes, from); place < causes.length; place++) {
        postings.subjects.push(subjects[place] ?? 0);
        postings.causes.push(causes[place] ?? 0);
      }
    }
    for (const [measure, index, value, since = index] of measures) {
      const measured = inner(this.#measures, measure);
      const earlier = measured.get(index);
      if (!earlier || earlier.since < since) measured.set(index, { value, since, earlier });
    }
    for (const [place, time] of times.entries()) {
      if (time <= (this.#times.at(-1) ?? Number.NEGATIVE_INFINITY)) continue;
      this.#times.push(time);
      this.#firsts.push(firsts[place] ?? 0);
    }
    return this;
  }

  listValues(field: TermField): string[] {
    return [this.#own, this.#late].flatMap((fields) => [...(fields.get(field)?.keys() ?? [])]);
  }

  listSets(field: TermField, value: string, size: number): Bitmap[] {
    return [this.#own, this.#late].flatMap((fields) => fields.get(field)?.get(value)?.asOf(size) ?? []);
  }

  findMeasure(measure: Measure, index: number, size: number): Measured | undefined {
    let measured = this.#measures.get(measure)?.get(index);
    while (measured && measured.since >= size) measured = measured.earlier;
    return measured;
  }

  indexAt(time: number): number | undefined {
    return this.#firsts[firstAtLeast(this.#times, time)];
  }

  timeOf(index: number): number {
    return this.#times[firstAtLeast(this.#firsts, index + 1) - 1] ?? 0;
  }
}
