import { Bitmap } from "./bitmap.ts";
import { periodAt, startOfPeriod } from "./periods.ts";
import type { Measure, TermField } from "./segment.ts";
import type { JoinedPeriods, TermIndex } from "./term-index.ts";
import { inner, type TermSource, type TermStretch } from "./term-lists.ts";
import { type CataloguedField, STANDING_TYPES } from "./term-summary.ts";

/** What some events can be found by. Every filter, count, facet and timeline is set arithmetic on this. */
export interface Terms {
  /** The events that it knows all about. Its sets may hold others too, with only some of their terms. */
  readonly events: Bitmap;
  values(field: TermField): ReadonlyMap<string, Bitmap>;
  term(field: TermField, value: string): Bitmap;
  measure(measure: Measure, index: number): number | undefined;
  /** Its events before this index are before the instant, and the others are not. The log's time never decreases. */
  indexAt(time: number): number;
  timeOf(index: number): number;
}

export interface Sighting {
  readonly index: number;
  readonly time: number;
}

export interface NewestOptions {
  /** Only events in all of these sets count. */
  readonly among?: (terms: Terms) => readonly Bitmap[];
  /** Instants, in milliseconds. Some events from before `after` may be found too. */
  readonly after?: number;
  readonly before?: number;
  readonly most?: number;
}

/** The term index as of the log's first `size` events. It loads the periods that are asked for. */
export class TermHistory {
  readonly size: number;
  /** The period in which `size` lies. It is in memory, and all before it are whole. */
  readonly newest: number;
  readonly #index: TermIndex;
  readonly #current: TermStretch;
  readonly #loaded = new Map<string, Promise<Terms>>();
  #standing: Terms | undefined;

  constructor(index: TermIndex, size: number, current: TermStretch) {
    [this.#index, this.size, this.#current] = [index, size, current];
    this.newest = periodAt(size);
  }

  /** The events of the standing types, of all time. It loads nothing. */
  get standing(): Terms {
    this.#standing ??= this.#combine(undefined, ({ term }) =>
      Bitmap.union(STANDING_TYPES.map((type) => term("type", type))),
    );
    return this.#standing;
  }

  /** The events of these periods, which ascend. */
  over(periods: readonly number[]): Promise<Terms> {
    const load = async () => {
      const joined = await this.#index.join(periods.filter((period) => period < this.newest));
      const ranges = periods.map((period) => Bitmap.range(startOfPeriod(period), startOfPeriod(period + 1)));
      return this.#combine(joined, () => Bitmap.union(ranges));
    };
    const terms = this.#loaded.get(periods.join()) ?? load();
    this.#loaded.set(periods.join(), terms);
    return terms;
  }

  /** Those that can have events from one instant up to but not including another. */
  periodsDuring(from = Number.NEGATIVE_INFINITY, until = Number.POSITIVE_INFINITY): number[] {
    const whole = this.#index.spans.slice(0, this.newest);
    const during = whole.flatMap(({ firstTime, lastTime }, period) =>
      lastTime >= from && firstTime < until ? period : [],
    );
    return (whole.at(-1)?.lastTime ?? Number.NEGATIVE_INFINITY) < until ? [...during, this.newest] : during;
  }

  /** The whole periods that have no event outside that time. */
  periodsWithin(from: number, until: number): number[] {
    const whole = this.#index.spans.slice(0, this.newest);
    return whole.flatMap(({ firstTime, lastTime }, period) => (firstTime >= from && lastTime < until ? period : []));
  }

  /** Every request before this event had run out by that instant. */
  findFirstUnexpired(time: number): number {
    const period = this.#index.spans.findIndex(({ lastExpiry }) => lastExpiry > time);
    return startOfPeriod(period < 0 ? this.newest : Math.min(period, this.newest));
  }

  /** The values that any event has had, oldest first. */
  listValues(field: CataloguedField): string[] {
    const catalogued = [...(this.#index.catalogue.get(field) ?? [])];
    const earlier = catalogued.flatMap(([value, [first = 0]]) => (first < this.newest ? value : []));
    return [...new Set([...earlier, ...this.#current.listValues(field)])];
  }

  /** Whether a principal has a part in any event, or in one of these systems. */
  hasAppeared(principal: string, systems: "all" | readonly string[] = "all"): boolean {
    const { catalogue, appearances } = this.#index;
    const firsts =
      systems === "all"
        ? [catalogue.get("principal")?.get(principal)?.[0]]
        : systems.map((system) => appearances.get(principal)?.get(system));
    if (firsts.some((period) => period !== undefined && period < this.newest)) return true;
    const events = Bitmap.union(this.#current.listSets("principal", principal, this.size)).and(
      Bitmap.range(0, this.size),
    );
    return systems === "all"
      ? !events.isEmpty
      : systems.some((system) => this.standing.term("system", system).meets(events));
  }

  /** The newest events with a term, newest first. It loads only periods that have the term, until it has enough. */
  async findNewest(field: CataloguedField | "person", value: string, options: NewestOptions = {}): Promise<Sighting[]> {
    const { among, after, before = Number.POSITIVE_INFINITY, most = 1 } = options;
    const during = new Set(this.periodsDuring(after, before));
    const having = this.#index.catalogue.get(field === "person" ? "principal" : field)?.get(value) ?? [];
    const earlier = having.filter((period) => period < this.newest && during.has(period));
    const found: Sighting[] = [];
    for (const period of [this.newest, ...earlier.reverse()]) {
      const terms = await this.over([period]);
      const events = [terms.events, ...(among?.(terms) ?? [])].reduce(
        (left, set) => left.and(set),
        terms.term(field, value),
      );
      const until = Number.isFinite(before) ? terms.indexAt(before) : this.size;
      for (const index of events.descending(until, most - found.length))
        found.push({ index, time: terms.timeOf(index) });
      if (found.length === most) break;
    }
    return found;
  }

  /** The summaries and the newest period always take part, since they hold what later events have added. */
  #combine(joined: JoinedPeriods | undefined, findEvents: (terms: Pick<Terms, "term">) => Bitmap): Terms {
    const { size, newest } = this;
    const [{ standing, spans }, current] = [this.#index, this.#current];
    const sources: TermSource[] = [...(joined ? [joined] : []), standing, current];
    const [terms, fields] = [new Map<TermField, Map<string, Bitmap>>(), new Map<TermField, Map<string, Bitmap>>()];
    function term(field: TermField, value: string): Bitmap {
      const known = inner(terms, field);
      const events = known.get(value) ?? Bitmap.union(sources.flatMap((source) => source.listSets(field, value, size)));
      known.set(value, events);
      return events;
    }
    const stretchOf = (index: number) =>
      periodAt(index) >= newest ? current : (joined?.periods.get(periodAt(index)) ?? standing);
    function indexBeforeNewest(time: number): number | undefined {
      if (!joined) return standing.indexAt(time);
      for (const [period, stretch] of joined.periods) {
        const { firstTime = 0, lastTime = 0 } = spans[period] ?? {};
        if (lastTime >= time) return firstTime >= time ? startOfPeriod(period) : stretch.indexAt(time);
      }
      return undefined;
    }
    return {
      events: findEvents({ term }).and(Bitmap.range(0, size)),
      term,
      values(field) {
        const values =
          fields.get(field) ??
          new Map(
            sources.flatMap((source) => [...source.listValues(field)]).map((value) => [value, term(field, value)]),
          );
        fields.set(field, values);
        return values;
      },
      // The later its source, the later the event that gave it.
      measure: (measure, index) =>
        (
          current.findMeasure(measure, index, size) ??
          standing.findMeasure(measure, index, size) ??
          stretchOf(index).findMeasure(measure, index, size)
        )?.value,
      indexAt(time) {
        const earlier = indexBeforeNewest(time);
        return earlier !== undefined && earlier < startOfPeriod(newest)
          ? earlier
          : Math.min(current.indexAt(time) ?? size, size);
      },
      timeOf: (index) => stretchOf(index).timeOf(index),
    };
  }
}
