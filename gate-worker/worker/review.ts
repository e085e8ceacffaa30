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
import type { LogReader } from "../../ledger/log.ts";
import { nodeSha256 } from "../../ledger/node-sha256.ts";
import { shelvePolicies } from "../gate/head-state.ts";
import { familyEvents } from "../gate/load-family.ts";
import { loadLists } from "../gate/load-lists.ts";
import { isErasure } from "../projections/kept.ts";
import { type Fault, merged } from "./fault.ts";
import { HeldFamilies } from "./held-families.ts";
import { contentOfBatch, type Openings, readAhead, readContent } from "./read-content.ts";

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

  /**
   * Goes on to `until`: less far where content is large, or a little further so as not to stop inside a command.
   * After an error, start a new review.
   */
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
    const ahead = await readAhead(this.#log, this.size, until);
    for await (const leaves of this.#log.read(this.size, ahead.until)) {
      const events = leaves.map(eventOf).filter(({ index }, place) => {
        const fault = faultOf(leaves[place]?.entry);
        if (fault) faults.push({ rule: "replay-divergence", index, detail: `It is no event: ${fault}.` });
        return !fault;
      });
      await shelvePolicies(this.#log, this.governance.policies, events);
      await this.#restoreFamilies(events);
      const openings = await contentOfBatch(this.#log, ahead.writes, events.filter(rootOfEvent), faults);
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

  async #step(event: Event, openings: Openings, observe: Observer): Promise<Fault[]> {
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
      const sources = [...this.governance.policies.policy(tree.body.policy).sources.values()];
      lists = sources.every(({ kind, name }) => kind !== "list" || loaded.has(name)) && loaded;
      this.#lists.set(tree.index, lists);
    }
    return lists;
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
      const openings = await readContent(this.#log, earlier);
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
