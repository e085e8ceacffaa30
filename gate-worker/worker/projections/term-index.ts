import { Bitmap } from "./bitmap.ts";
import { firstAtLeast } from "./first-at-least.ts";
import type { Measure, Segment, TermField } from "./segment.ts";

const NO_VALUES: ReadonlyMap<string, Bitmap> = new Map();
const NO_EVENTS = new Bitmap();

/** The stored segments, folded in memory. Every filter, count, facet and timeline is set arithmetic on this. */
export class TermIndex {
  /** It holds the terms of the log's first so many events. */
  size = 0;
  readonly #fields = new Map<TermField, Map<string, Bitmap>>();
  readonly #measures = new Map<Measure, Map<number, number>>();
  readonly #times: number[] = [];
  readonly #firsts: number[] = [];

  add({ terms, measures, times, firsts }: Segment, until: number): void {
    for (const [field, value, indexes] of terms) {
      const values = this.#fields.get(field) ?? new Map<string, Bitmap>();
      const postings = values.get(value) ?? Bitmap.postings();
      this.#fields.set(field, values.set(value, postings));
      for (const index of indexes) postings.add(index);
    }
    for (const [measure, index, value] of measures) {
      this.#measures.set(measure, (this.#measures.get(measure) ?? new Map<number, number>()).set(index, value));
    }
    for (const [place, time] of times.entries()) {
      if (time <= (this.#times.at(-1) ?? Number.NEGATIVE_INFINITY)) continue;
      this.#times.push(time);
      this.#firsts.push(firsts[place] ?? 0);
    }
    this.size = until;
  }

  values(field: TermField): ReadonlyMap<string, Bitmap> {
    return this.#fields.get(field) ?? NO_VALUES;
  }

  term(field: TermField, value: string): Bitmap {
    return this.values(field).get(value) ?? NO_EVENTS;
  }

  measure(measure: Measure, index: number): number | undefined {
    return this.#measures.get(measure)?.get(index);
  }

  /** The first event at or after an instant. The log's time never decreases, so a period is a range of indexes. */
  indexAt(time: number): number {
    return this.#firsts[firstAtLeast(this.#times, time)] ?? this.size;
  }

  timeOf(index: number): number {
    return this.#times[firstAtLeast(this.#firsts, index + 1) - 1] ?? 0;
  }
}
