import { type Event, eventOf, faultOf } from "../../flow/events/event.ts";
import type { LogReader } from "../../ledger/log.ts";
import type { Fault } from "./fault.ts";
import { contentOfPage, type Openings, readWrites } from "./read-content.ts";

/** Few enough that reading a page, or committing its projections, holds the embedded database for some milliseconds. */
const PAGE_EVENTS = 512;

/** The log from one index up to but not including `until`. */
export interface Stretch {
  readonly until: number;
  /** Those that are well-formed. */
  readonly events: readonly Event[];
  /** Their content at least, as far as it is neither erased nor altered. */
  readonly openings: Openings;
  readonly faults: readonly Fault[];
}

async function readPage(log: LogReader, first: number): Promise<Stretch> {
  const end = Math.min(first - (first % PAGE_EVENTS) + PAGE_EVENTS, log.head.size);
  const { writes, until } = await readWrites(log, first, end);
  const [events, faults]: [Event[], Fault[]] = [[], []];
  for await (const leaves of log.read(first, until)) {
    for (const event of leaves.map(eventOf)) {
      const fault = faultOf(event);
      if (fault) faults.push({ rule: "replay-divergence", index: event.index, detail: `It is no event: ${fault}.` });
      else events.push(event);
    }
  }
  return { until, events, openings: await contentOfPage(log, writes, events, faults), faults };
}

/** Hands out checked events with their content, in order. While much is left, the database reads a page ahead. */
export class Feed {
  /** How many events it has handed out. */
  size: number;
  readonly #log: LogReader;
  #page: Stretch | undefined;
  #ahead: Promise<Stretch> | undefined;

  constructor(log: LogReader, size: number) {
    this.#log = log;
    this.size = size;
  }

  /** At least one event, which the log must have, and at most what is left of a page. */
  async next(limit: number): Promise<Stretch> {
    const page = this.#page ?? (await this.#turnPage());
    const [first, until] = [this.size, Math.min(limit, page.until)];
    const isWithin = ({ index }: { readonly index: number }) => index >= first && index < until;
    // The fault of altered content names the first event of its write, which may lie before the page.
    const faults = page.faults.filter(({ index }) => index < until || until === page.until);
    this.#page =
      until < page.until ? { ...page, faults: page.faults.filter((one) => !faults.includes(one)) } : undefined;
    this.size = until;
    return { until, events: page.events.filter(isWithin), openings: page.openings, faults };
  }

  async #turnPage(): Promise<Stretch> {
    const page = await (this.#ahead ?? readPage(this.#log, this.size));
    this.#ahead = page.until + PAGE_EVENTS <= this.#log.head.size ? readPage(this.#log, page.until) : undefined;
    // Its failure belongs to whoever comes to that page.
    this.#ahead?.catch(() => {});
    return page;
  }
}
