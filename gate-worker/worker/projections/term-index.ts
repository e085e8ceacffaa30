import { LRUCache } from "lru-cache";
import { Bitmap } from "./bitmap.ts";
import type { Replica } from "./follow-chain.ts";
import { periodAt } from "./periods.ts";
import { decodeSegment, type TermField } from "./segment.ts";
import { TermHistory } from "./term-history.ts";
import { inner, TermLists, type TermSource } from "./term-lists.ts";
import type { TermPeriod } from "./term-period.ts";
import { type CataloguedField, decodeSummary, type TermSummary } from "./term-summary.ts";

/** For the periods that were last used, and as much again for their unions. */
export const TERM_CACHE_BYTES = 128 * 2 ** 20;
const MOST_UNIONS = 16;

/** Several whole periods as one, so that a page does not join each term's sets anew. */
export class JoinedPeriods implements TermSource {
  readonly periods: ReadonlyMap<number, TermPeriod>;
  readonly #sets = new Map<TermField, Map<string, Bitmap[]>>();
  readonly #values = new Map<TermField, ReadonlySet<string>>();

  constructor(periods: ReadonlyMap<number, TermPeriod>) {
    this.periods = periods;
  }

  listValues(field: TermField): ReadonlySet<string> {
    const values =
      this.#values.get(field) ?? new Set([...this.periods.values()].flatMap((period) => period.listValues(field)));
    this.#values.set(field, values);
    return values;
  }

  listSets(field: TermField, value: string): Bitmap[] {
    const known = inner(this.#sets, field).get(value);
    if (known) return known;
    const sets = [...this.periods.values()].flatMap((period) =>
      period.listSets(field, value, Number.POSITIVE_INFINITY),
    );
    if (sets.length === 0) return sets;
    const joined = [Bitmap.union(sets)];
    inner(this.#sets, field).set(value, joined);
    return joined;
  }
}

/** What is always in memory of the term index: each whole period's summary, and the newest period. */
export class TermIndex implements Replica {
  size = 0;
  /** By the number of the period. */
  readonly spans: Pick<TermSummary, "firstTime" | "lastTime" | "lastExpiry">[] = [];
  /** For each value, the periods that have it, oldest first. */
  readonly catalogue = new Map<CataloguedField, Map<string, number[]>>();
  /** For each principal, the first period in which it appears in each system. */
  readonly appearances = new Map<string, Map<string, number>>();
  readonly standing = new TermLists();
  #newest = new TermLists();
  readonly #load: (period: number) => Promise<TermPeriod>;
  readonly #joined = new LRUCache<string, JoinedPeriods>({
    max: MOST_UNIONS,
    maxSize: TERM_CACHE_BYTES,
    sizeCalculation: ({ periods }) => [...periods.values()].reduce((sum, { byteLength }) => sum + byteLength, 1),
  });

  constructor(load: (period: number) => Promise<TermPeriod>) {
    this.#load = load;
  }

  async addSummary(data: Uint8Array, until: number): Promise<void> {
    const { values, principalsBySystem, standing, ...span } = await decodeSummary(data);
    const period = this.spans.push(span) - 1;
    for (const [field, listed] of values) {
      const periodsOf = inner(this.catalogue, field);
      for (const value of listed) if (!periodsOf.get(value)?.push(period)) periodsOf.set(value, [period]);
    }
    const principals = values.find(([field]) => field === "principal")?.[1] ?? [];
    for (const [system, places] of principalsBySystem) {
      for (const place of places) {
        const firsts = inner(this.appearances, principals[place] ?? "");
        if (!firsts.has(system)) firsts.set(system, period);
      }
    }
    this.standing.add(standing);
    this.#newest = new TermLists();
    this.size = until;
  }

  async addSegment(data: Uint8Array, _first: number, until: number): Promise<void> {
    this.#newest.add(await decodeSegment(data), this.size);
    this.size = until;
  }

  /** What it said of the log's first so many events when it held no more. */
  async asOf(size = this.size): Promise<TermHistory> {
    const period = periodAt(size);
    return new TermHistory(this, size, period < this.spans.length ? await this.#load(period) : this.#newest);
  }

  /** Whole periods, oldest first. */
  async join(numbers: readonly number[]): Promise<JoinedPeriods> {
    const known = this.#joined.get(numbers.join());
    if (known) return known;
    const periods = new Map<number, TermPeriod>();
    for (const period of numbers) periods.set(period, await this.#load(period));
    const joined = new JoinedPeriods(periods);
    if (numbers.length > 1) this.#joined.set(numbers.join(), joined);
    return joined;
  }
}
