import { assumeEvent, type Event, findEventFault } from "../../flow/events/event.ts";
import type { LogReader, StoredContent } from "../../ledger/log.ts";
import type { Fault } from "./fault.ts";
import { contentOfPage, NO_CONTENT, type PageContent, readWrites, writeEnd } from "./read-content.ts";

/** Few enough that reading a page, or committing its projections, holds the embedded database for some milliseconds. */
export const PAGE_EVENTS = 512;

/** The log from one index up to but not including `until`. */
export interface Stretch {
  readonly until: number;
  /** Those that are well-formed. */
  readonly events: readonly Event[];
  /** Theirs at least. */
  readonly content: PageContent;
  readonly faults: readonly Fault[];
}

interface Page extends Stretch {
  /** The content of a write that goes on into the next page. */
  readonly unfinished: readonly StoredContent[];
}

export async function readPage(log: LogReader, first: number, begun: readonly StoredContent[]): Promise<Page> {
  const end = Math.min(first - (first % PAGE_EVENTS) + PAGE_EVENTS, log.head.size);
  const { writes: starting, until } = await readWrites(log, first, end);
  const writes = [...begun, ...starting];
  const [events, faults]: [Event[], Fault[]] = [[], []];
  for await (const leaves of log.read(first, until)) {
    for (const event of leaves.map(assumeEvent)) {
      const fault = findEventFault(event);
      if (fault) faults.push({ rule: "replay-divergence", index: event.index, detail: `It is no event: ${fault}.` });
      else events.push(event);
    }
  }
  const content = await contentOfPage(log, writes, events, faults);
  return { until, events, content, faults, unfinished: writes.filter((write) => writeEnd(write) > until) };
}

/** Hands out checked events with their content, in order. While much is left, the database reads a page ahead. */
export class Feed {
  /** How many events it has handed out. */
  size: number;
  readonly #log: LogReader;
  /** What is left of the page at hand. */
  #page: Page;
  #ahead: Promise<Page> | undefined;

  constructor(log: LogReader, size: number) {
    this.#log = log;
    this.size = size;
    this.#page = { until: size, events: [], content: NO_CONTENT, faults: [], unfinished: [] };
  }

  /** At least one event, which the log must have, and at most what is left of a page. */
  async next(limit: number): Promise<Stretch> {
    if (this.size === this.#page.until) await this.#turnPage();
    const page = this.#page;
    const until = Math.min(limit, page.until);
    this.size = until;
    if (until === page.until) {
      // Content that is let go at once is collected while it is young, which costs next to nothing.
      this.#page = { ...page, events: [], content: NO_CONTENT, faults: [] };
      return page;
    }
    const isDue = ({ index }: { readonly index: number }) => index < until;
    const isLeft = ({ index }: { readonly index: number }) => index >= until;
    this.#page = { ...page, events: page.events.filter(isLeft), faults: page.faults.filter(isLeft) };
    return { until, events: page.events.filter(isDue), content: page.content, faults: page.faults.filter(isDue) };
  }

  async #turnPage(): Promise<void> {
    const readNext = () => readPage(this.#log, this.#page.until, this.#page.unfinished);
    this.#page = await (this.#ahead ?? readNext());
    this.#ahead = this.#page.until + PAGE_EVENTS <= this.#log.head.size ? readNext() : undefined;
    // Its failure belongs to whoever comes to that page.
    this.#ahead?.catch(() => {});
  }
}
