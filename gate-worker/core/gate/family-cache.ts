import type { Pace } from "../../../ledger/log.ts";
import { type ErasedRanges, isAnyErased } from "./erased-ranges.ts";
import { FamilyBudget } from "./family-budget.ts";
import {
  BYTES_PER_EVENT,
  emptyFamily,
  estimateMemory,
  extendFamily,
  type FamilySource,
  type LiveFamily,
  type RunEvent,
  readHistory,
  refold,
} from "./load-family.ts";
import { LoadLanes } from "./load-lanes.ts";

/** A family up to this size is folded again within a millisecond or two, for which no write need leave the queue. */
const QUICK_BYTES = 512 * 1024;

interface Entry {
  /** Empty until its first load. */
  live: LiveFamily;
  /** Set where the events from this index on were undone. */
  undoneFrom: number | undefined;
  /** What other processes have committed, and `live` has yet to take. */
  missed: RunEvent[];
  load: Load | undefined;
}

interface Load {
  readonly done: Promise<void>;
  readonly stop: AbortController;
  /** Those that were committed while it ran, and may have taken what it had already read. */
  readonly erasures: ErasedRanges[];
}

const createEntry = (live: LiveFamily): Entry => ({
  live,
  undoneFrom: undefined,
  missed: [],
  load: undefined,
});

/**
 * Run state by root run. Only an eviction or an erasure makes a family's content be read again: one that is behind takes
 * just the events that it missed, and one that is ahead is folded again from those that hold.
 */
export class FamilyCache {
  readonly #entries = new Map<string, Entry>();
  readonly #budget: FamilyBudget;
  readonly #lanes = new LoadLanes();
  /** The families that hold events of the batch under way. The database does not have those, so they must stay. */
  readonly #ahead = new Set<string>();

  constructor(budget = new FamilyBudget()) {
    this.#budget = budget;
  }

  /** Only a family that is at the head. */
  get(root: string): LiveFamily | undefined {
    const entry = this.#entries.get(root);
    return entry && !entry.load && entry.undoneFrom === undefined && entry.missed.length === 0 ? entry.live : undefined;
  }

  /** For a family that a write has opened or used. `isAhead` says that the write appended events. */
  keep(root: string, live: LiveFamily, isAhead: boolean): void {
    let entry = this.#entries.get(root);
    if (entry?.live !== live) {
      this.drop(root);
      entry = createEntry(live);
      this.#entries.set(root, entry);
    }
    if (isAhead) this.#ahead.add(root);
    this.#use(root, entry);
  }

  /**
   * Brings a family to the head, and returns nothing if it is there. Call it only while a batch is prepared, and do not
   * wait for it there. All who ask at once share one load. After it, ask again: the head may have moved on.
   */
  bringToHead(root: string, source: FamilySource): Promise<void> | undefined {
    const held = this.#entries.get(root);
    if (held?.load) return held.load.done;
    if (held?.undoneFrom !== undefined && estimateMemory(held.live) <= QUICK_BYTES) {
      const live = emptyFamily();
      Array.from(refold(source, held.live, held.undoneFrom, live));
      Object.assign(held, { live, undoneFrom: undefined });
    }
    if (this.get(root)) return undefined;

    const entry = held ?? createEntry(emptyFamily());
    // Later events are noted as missed from here on, so each is taken once.
    const below = held ? undefined : source.log.head.size;
    const stop = new AbortController();
    const done = this.#lanes
      .run(stop.signal, (pace) => this.#fill(root, entry, source, below, pace))
      .then(
        () => (stop.signal.aborted ? undefined : this.#settle(root, entry)),
        (error) => {
          if (stop.signal.aborted) return;
          this.drop(root);
          throw error;
        },
      );
    entry.load = { done, stop, erasures: [] };
    this.#entries.set(root, entry);
    return done;
  }

  /** Notes an event that another process has committed. */
  missed(root: string, event: RunEvent): void {
    const entry = this.#entries.get(root);
    if (!entry) return;
    entry.missed.push(event);
    this.#budget.resize(root, weigh(entry));
  }

  /** Says that this state's events from an index on will not be committed. */
  undo(root: string, live: LiveFamily, from: number): void {
    const entry = this.#entries.get(root);
    if (entry?.live !== live) return;
    if (from <= (live.history[0]?.index ?? from)) this.drop(root);
    else entry.undoneFrom = Math.min(from, entry.undoneFrom ?? from);
  }

  /** The batch was not committed, and the log has `size` events. Only the families that it wrote to are touched. */
  rolledBack(size: number): void {
    for (const root of this.#ahead) {
      const entry = this.#entries.get(root);
      if (entry) this.undo(root, entry.live, size);
    }
    this.#ahead.clear();
  }

  committed(): void {
    this.#ahead.clear();
    this.#evict();
  }

  /** Forgets the families that have lost content. */
  erased(ranges: ErasedRanges): void {
    for (const [root, { live, load }] of this.#entries) {
      if (isAnyErased(ranges, live.history)) this.drop(root);
      else load?.erasures.push(ranges);
    }
  }

  /** Also stops its load. */
  drop(root: string): void {
    this.#entries.get(root)?.load?.stop.abort();
    this.#budget.remove(root);
    this.#entries.delete(root);
  }

  /** Resolves once no load reads the log any more. */
  async close(): Promise<void> {
    const loads = [...this.#entries.values()].map(({ load }) => load?.done);
    for (const root of this.#entries.keys()) this.drop(root);
    await Promise.allSettled(loads);
  }

  async #fill(root: string, entry: Entry, source: FamilySource, below: number | undefined, pace: Pace): Promise<void> {
    if (below !== undefined) await extendFamily(source, entry.live, await readHistory(source, root, below, pace), pace);
    if (entry.undoneFrom !== undefined) {
      const live = emptyFamily();
      for (const _ of refold(source, entry.live, entry.undoneFrom, live)) await pace(0);
      Object.assign(entry, { live, undoneFrom: undefined });
    }
    // Once, and not until none is left: another instance may never stop writing to it.
    await extendFamily(source, entry.live, entry.missed.splice(0), pace);
  }

  #settle(root: string, entry: Entry): void {
    const isStale = entry.load?.erasures.some((ranges) => isAnyErased(ranges, entry.live.history));
    entry.load = undefined;
    if (isStale) this.drop(root);
    else this.#use(root, entry);
  }

  #use(root: string, entry: Entry): void {
    this.#budget.use(root, entry.live.history[0]?.actor ?? "", weigh(entry));
    this.#evict(root);
  }

  #evict(latest?: string): void {
    const isInUse = (root: string) => root === latest || this.#ahead.has(root) || !!this.#entries.get(root)?.load;
    for (const root of this.#budget.trim(isInUse)) this.drop(root);
  }
}

/** One more event stands for the entry itself, since that of a run which does not exist has none. */
const weigh = ({ live, missed }: Entry): number => estimateMemory(live) + (missed.length + 1) * BYTES_PER_EVENT;
