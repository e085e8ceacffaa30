import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { Checker } from "../../evidence/checker/checker.ts";
import { type Event, eventOf, faultOf } from "../../flow/events/event.ts";
import { GOVERNANCE, rootOf, runOfStream } from "../../flow/events/streams.ts";
import type { Lists } from "../../flow/examine/content.ts";
import { PolicyShelf } from "../../flow/governance/policy-shelf.ts";
import type { Governance } from "../../flow/governance/state.ts";
import { Replay } from "../../flow/replay/replay.ts";
import type { Family } from "../../flow/run/state.ts";
import { isLedgerError } from "../../ledger/format/error.ts";
import type { LogReader, Opening } from "../../ledger/log.ts";
import { nodeSha256 } from "../../ledger/node-sha256.ts";
import { shelvePolicies } from "../gate/head-state.ts";
import { contentRefsOf, familyEvents } from "../gate/load-family.ts";
import { loadLists } from "../gate/load-lists.ts";
import { isErasure } from "../projections/kept.ts";
import { type Fault, merged } from "./fault.ts";
import { HeldFamilies } from "./held-families.ts";

/** How long the gate, which may share this thread, has to wait for it at most. */
const TURN_MS = 4;
const HELD_TREES = 16;

/** Hears of each well-formed event right after it was folded. */
export type Observer = (event: Event, family: Family | undefined) => void;

function rootOfEvent({ stream }: Event): string | undefined {
  const run = runOfStream(stream);
  return run && rootOf(run);
}

/** Takes the log through the replayer and the second checker, from any place where an earlier review stopped. */
export class Review {
  size: number;
  /** The events whose facts could not be checked, because content of their run is erased. */
  withoutContent = 0;
  readonly #log: LogReader;
  readonly #replay: Replay;
  readonly #checker = new Checker();
  readonly #held = new HeldFamilies();
  /** By tree version. False where a list is erased. */
  readonly #lists = new LRUCache<number, Lists | false>({ max: HELD_TREES });

  static async resume(log: LogReader, size: number, digest?: string): Promise<Review> {
    const review = new Review(log, size, digest);
    const earlier = size === 0 ? [] : (await log.stream(GOVERNANCE)).map(eventOf);
    await review.#restore(earlier.filter((event) => event.index < size && !faultOf(event)));
    return review;
  }

  private constructor(log: LogReader, size: number, digest: string | undefined) {
    this.#log = log;
    this.size = size;
    this.#replay = new Replay(new PolicyShelf(), (text) => nodeSha256(Buffer.from(text)), digest);
  }

  get digest(): string {
    return this.#replay.digest;
  }

  get governance(): Governance {
    return this.#replay.governance;
  }

  /** Goes on to `until`, or a little further so as not to stop inside a command. After an error, start a new review. */
  async advance(until: number, observe: Observer = () => {}): Promise<Fault[]> {
    const faults = await this.#read(until, observe);
    const isSettled = () => this.#replay.isSettled && this.#checker.isSettled;
    while (!isSettled() && this.size < this.#log.head.size) faults.push(...(await this.#read(this.size + 1, observe)));

    // A write is committed whole, so a command that the head cuts short was never finished.
    const missing = this.#replay.finish();
    if (missing) faults.push({ rule: "replay-divergence", index: this.size, detail: missing });
    for (const broken of this.#checker.finish()) faults.push({ rule: "broken-invariant", ...broken });
    this.#forget(this.#held.trim());
    return merged(faults);
  }

  async #read(until: number, observe: Observer): Promise<Fault[]> {
    const faults: Fault[] = [];
    for await (const leaves of this.#log.read(this.size, until)) {
      const events = leaves.map(eventOf).filter(({ index }, place) => {
        const fault = faultOf(leaves[place]?.entry);
        if (fault) faults.push({ rule: "replay-divergence", index, detail: `It is no event: ${fault}.` });
        return !fault;
      });
      await shelvePolicies(this.#log, this.governance.policies, events);
      await this.#restoreFamilies(events);
      const openings = await this.#content(events.filter(rootOfEvent), faults);
      let turnEnds = performance.now() + TURN_MS;
      for (const event of events) {
        faults.push(...(await this.#step(event, openings, observe)));
        if (performance.now() > turnEnds) turnEnds = await setImmediate().then(() => performance.now() + TURN_MS);
      }
      this.size += leaves.length;
      if (events.some(isErasure)) {
        this.#forget(this.#held.clear());
        this.#lists.clear();
      }
    }
    return faults;
  }

  async #step(event: Event, openings: ReadonlyMap<string, Opening>, observe: Observer): Promise<Fault[]> {
    const { families } = this.#replay;
    const root = rootOfEvent(event) ?? "";
    const before = families.get(root);
    const content = root ? this.#held.take(root, event, openings) : undefined;
    const system = before?.runs.get(root)?.opened.body.system;
    const lists = content && system !== undefined && (await this.#listsOf(system));
    if ("facts" in event.body && !lists) this.withoutContent++;

    const divergences = this.#replay.step(event, content && lists ? { content, lists } : undefined);
    const violations = this.#checker.step(event);
    observe(event, before ?? families.get(root));
    if (root && !families.has(root)) this.#forget([root]);
    return [
      ...divergences.map((divergence): Fault => ({ rule: "replay-divergence", ...divergence })),
      ...violations.map((violation): Fault => ({ rule: "broken-invariant", ...violation })),
    ];
  }

  async #listsOf(system: string): Promise<Lists | false> {
    const tree = this.governance.systems.get(system)?.trees.at(-1);
    if (!tree) return false;
    let lists = this.#lists.get(tree.index);
    if (lists === undefined) {
      const loaded = await loadLists(this.#log, this.governance, tree);
      lists =
        tree.body.lists.every(({ name }) => loaded.has(name) || !this.#declaresList(tree.body.policy, name)) && loaded;
      this.#lists.set(tree.index, lists);
    }
    return lists;
  }

  #declaresList(policy: string, name: string): boolean {
    return this.governance.policies.policy(policy).sources.get(name)?.kind === "list";
  }

  /** Altered content is a fault, but must not keep the events behind it from being checked. */
  async #content(events: readonly Event[], faults: Fault[] = []): Promise<ReadonlyMap<string, Opening>> {
    try {
      return await this.#log.content(contentRefsOf(events));
    } catch (error) {
      if (!isLedgerError(error, "tampered")) throw error;
      const [first] = events;
      if (events.length > 1) {
        const half = events.length >>> 1;
        const earlier = await this.#content(events.slice(0, half), faults);
        return new Map([...earlier, ...(await this.#content(events.slice(half), faults))]);
      }
      faults.push({ rule: "ledger-damaged", index: error.index ?? first?.index ?? this.size, detail: error.message });
      return new Map();
    }
  }

  /** Brings back the families that these events go on with, where they are not in memory. */
  async #restoreFamilies(events: readonly Event[]): Promise<void> {
    const known = new Set<string>();
    for (const event of events) {
      const root = rootOfEvent(event);
      if (root === undefined || known.has(root) || this.#held.has(root)) continue;
      known.add(root);
      if (event.seq === 0 && runOfStream(event.stream) === root) continue;
      const earlier = (await familyEvents(this.#log, root)).filter((one) => one.index < this.size && !faultOf(one));
      const openings = await this.#content(earlier);
      for (const one of earlier) this.#held.take(root, one, openings);
      await this.#restore(earlier);
    }
  }

  async #restore(events: readonly Event[]): Promise<void> {
    await shelvePolicies(this.#log, this.governance.policies, events);
    this.#checker.restore(events);
    for (const event of events) {
      try {
        this.#replay.restore(event);
      } catch {
        // It could not be folded the first time either, and that was a divergence.
      }
    }
  }

  #forget(roots: readonly string[]): void {
    for (const root of roots) {
      this.#held.drop(root);
      this.#replay.families.delete(root);
      this.#checker.forget(root);
    }
  }
}
