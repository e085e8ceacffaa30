import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { Mutex } from "../../../ledger/mutex.ts";
import { type AnchorEvent, anchorEventsBack, isAnchorEvent } from "./read-back.ts";

/** Where one anchor stands, by the log's events alone. */
export interface Standing {
  readonly added: Event<"anchor.added">;
  /** Its receipt for the largest tree. */
  readonly recorded?: Event<"anchor.recorded"> | undefined;
  /** Its last failure, unless it has answered since. */
  readonly failed?: Event<"anchor.failed"> | undefined;
  /** The time of the first event that it owes, in milliseconds. */
  readonly waitingSince: number;
}

/** Keeps each anchor's standing at the head, for the gate to read without waiting. */
export class AnchorBook {
  readonly #log: LogReader;
  readonly #inForce: () => readonly Event<"anchor.added">[];
  readonly #mutex = new Mutex();
  /** By the index of the event that added the anchor, since a name can be used again. */
  readonly #known = new Map<number, Standing>();
  #readTo = 0;

  constructor(log: LogReader, inForce: () => readonly Event<"anchor.added">[]) {
    this.#log = log;
    this.#inForce = inForce;
  }

  /** As of the last `update`. An anchor that it has not read yet counts as never having answered. */
  get standings(): Standing[] {
    return this.#inForce().map(
      (added) => this.#known.get(added.index) ?? { added, waitingSince: Date.parse(added.time) },
    );
  }

  /** Updates after every anchor event, another instance's too. Returns the way to stop. */
  follow(failed: (error: unknown) => void): () => void {
    return this.#log.subscribe((leaves) => {
      if (leaves.some((leaf) => isAnchorEvent(assumeEvent(leaf)))) this.update().catch(failed);
    });
  }

  /** Reads back only until it has each anchor's newest receipt, or reaches what it read before. */
  update(): Promise<Standing[]> {
    return this.#mutex.run(async () => {
      const { size } = this.#log.head;
      const standings = this.standings.filter(({ added }) => added.index < size);
      const startOf = ({ added }: Standing) => (this.#known.has(added.index) ? this.#readTo : added.index);
      const news = new Map(standings.map((standing) => [standing, [] as AnchorEvent[]]));
      const pending = new Set(standings);
      for await (const event of anchorEventsBack(this.#log, Math.min(size, ...standings.map(startOf)), size)) {
        for (const standing of pending) {
          const isNew = event.index >= startOf(standing);
          const isOwn = isNew && event.body.anchor === standing.added.body.anchor;
          if (isOwn) news.get(standing)?.unshift(event);
          if (!isNew || (isOwn && event.type === "anchor.recorded")) pending.delete(standing);
        }
        if (pending.size === 0) break;
      }
      for (const [standing, events] of news) this.#known.set(standing.added.index, await this.#after(standing, events));
      this.#readTo = size;
      return this.standings;
    });
  }

  async #after(before: Standing, events: readonly AnchorEvent[]): Promise<Standing> {
    let standing = before;
    for (const event of events) {
      if (event.type === "anchor.failed") standing = { ...standing, failed: event };
      else if (event.body.size < (standing.recorded?.body.size ?? 0)) standing = { ...standing, failed: undefined };
      else {
        const [owed] = await this.#log.leaves([Math.max(event.body.size, standing.added.index)]);
        standing = { added: standing.added, recorded: event, waitingSince: Date.parse(owed?.entry.time ?? event.time) };
      }
    }
    return standing;
  }
}
