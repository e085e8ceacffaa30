import { promisify } from "node:util";
import { deflateRaw, inflateRaw, inflateRawSync } from "node:zlib";

/** What events can be filtered and counted by. `terms.ts` says which event has which. */
export type TermField =
  | "type"
  | "system"
  | "via"
  | "actor"
  | "person"
  | "signer"
  | "answerable"
  | "principal"
  | "tool"
  | "verdict"
  | "check"
  | "mode"
  | "policy"
  | "rule"
  | "integrity"
  | "confidentiality"
  | "source"
  | "kind"
  | "what"
  | "channel"
  | "bits"
  | "outcome"
  | "ended"
  | "decision"
  | "finding"
  | "findingId"
  | "severity"
  | "has"
  | "model"
  | "needs";

/** A number that belongs to an event. A later one replaces it. */
export type Measure = "expires" | "approved" | "waited" | "matched";

/** The terms of some events, as lists. A term is only ever added to an event, so segments can be merged. */
export interface Segment {
  readonly terms: [field: TermField, value: string, indexes: number[]][];
  /** The terms that later events give to earlier ones, such as an outcome. In the order of the later events. */
  readonly late: [field: TermField, value: string, subjects: number[], causes: number[]][];
  /** `since` is the later event that gave it, if one did. */
  readonly measures: [measure: Measure, index: number, value: number, since?: number][];
  /** Each instant at which there are events, in milliseconds, and the first of them. */
  readonly times: number[];
  readonly firsts: number[];
}

export const emptySegment = (): Segment => ({ terms: [], late: [], measures: [], times: [], firsts: [] });

export class SegmentBuilder {
  readonly segment = emptySegment();
  readonly #lists = new Map<TermField, Map<string, number[]>>();
  readonly #late = new Map<string, Segment["late"][number]>();

  term(field: TermField, value: string, index: number): void {
    const indexes = this.#listOf(field, value);
    if (indexes.at(-1) !== index) indexes.push(index);
  }

  lateTerm(field: TermField, value: string, subject: number, cause: number): void {
    const held = this.#late.get(`${field} ${value}`);
    if (held) {
      held[2].push(subject);
      held[3].push(cause);
      return;
    }
    const started: Segment["late"][number] = [field, value, [subject], [cause]];
    this.#late.set(`${field} ${value}`, started);
    this.segment.late.push(started);
  }

  #listOf(field: TermField, value: string): number[] {
    const values = this.#lists.get(field) ?? new Map<string, number[]>();
    const held = values.get(value);
    if (held) return held;
    const started: number[] = [];
    this.#lists.set(field, values.set(value, started));
    this.segment.terms.push([field, value, started]);
    return started;
  }

  time(time: number, index: number): void {
    if (time <= (this.segment.times.at(-1) ?? Number.NEGATIVE_INFINITY)) return;
    this.segment.times.push(time);
    this.segment.firsts.push(index);
  }

  append({ terms, late, measures, times, firsts }: Segment): void {
    for (const [field, value, indexes] of terms) {
      const list = this.#listOf(field, value);
      for (const index of indexes) list.push(index);
    }
    for (const [field, value, subjects, causes] of late)
      for (const [place, subject] of subjects.entries()) this.lateTerm(field, value, subject, causes[place] ?? 0);
    for (const measure of measures) this.segment.measures.push(measure);
    for (const [place, time] of times.entries()) this.time(time, firsts[place] ?? 0);
  }
}

const gaps = (numbers: readonly number[]) => numbers.map((number, place) => number - (numbers[place - 1] ?? 0));

function sums(numbers: readonly number[]): number[] {
  let sum = 0;
  return numbers.map((number) => (sum += number));
}

const mapped = (segment: Segment, map: (numbers: readonly number[]) => number[]): Segment => ({
  terms: segment.terms.map(([field, value, indexes]) => [field, value, map(indexes)]),
  late: segment.late.map(([field, value, subjects, causes]) => [field, value, map(subjects), map(causes)]),
  measures: segment.measures,
  times: map(segment.times),
  firsts: map(segment.firsts),
});

/** Gaps between neighbours are small and repeat, so they compress far better than the numbers. */
export const encodeSegment = (segment: Segment): Promise<Buffer> =>
  promisify(deflateRaw)(JSON.stringify(mapped(segment, gaps)));

const parseSegment = (text: Buffer): Segment => mapped(JSON.parse(String(text)), sums);

export const decodeSegment = async (data: Uint8Array): Promise<Segment> =>
  parseSegment(await promisify(inflateRaw)(data));

export const decodeSegmentNow = (data: Uint8Array): Segment => parseSegment(inflateRawSync(data));
