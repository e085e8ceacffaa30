import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { Checker } from "../../evidence/checker/checker.ts";
import { readRoutine } from "../../evidence/pack/routine.ts";
import { assumeEvent, type Event, findEventFault } from "../../flow/events/event.ts";
import { GOVERNANCE, rootRunId, runOfStream } from "../../flow/events/streams.ts";
import type { Lists } from "../../flow/examine/content.ts";
import { PolicyShelf } from "../../flow/governance/policy-shelf.ts";
import type { Governance, Tree } from "../../flow/governance/state.ts";
import { isRefusal } from "../../flow/refusal.ts";
import { checkContinuation } from "../../flow/replay/continuation.ts";
import { Replay, type Vault } from "../../flow/replay/replay.ts";
import { requireRules } from "../../flow/rules.ts";
import type { Family } from "../../flow/run/state.ts";
import type { LogReader } from "../../ledger/log.ts";
import {
  createPace,
  type ErasedRanges,
  EXAMINER,
  familyEvents,
  isErased,
  loadLists,
  Reexaminer,
  shelvePolicies,
} from "../core/index.ts";
import { type Fault, merged } from "./fault.ts";
import { Feed } from "./feed.ts";
import { HeldFamilies } from "./held-families.ts";
import { type Openings, readContent } from "./read-content.ts";
import { Turn } from "./turn.ts";

const HELD_TREES = 16;

/** Hears of each well-formed event right after it was folded. The openings are those of its write. */
export type Observer = (event: Event, family: Family | undefined, openings: Openings) => void;

function rootOfEvent({ stream }: Event): string | undefined {
  const run = runOfStream(stream);
  return run && rootRunId(run);
}

/** Takes the log through the replayer and the second checker, from any place where an earlier review stopped. */
export class Review {
  size: number;
  /** The events whose facts could not be checked, because content of their run is erased. */
  withoutContent = 0;
  readonly #log: LogReader;
  readonly #feed: Feed;
  readonly #replay: Replay;
  readonly #checker = new Checker();
  readonly #held = new HeldFamilies();
  /** By tree version. False where a list is erased. */
  readonly #lists = new LRUCache<number, Lists | false>({ max: HELD_TREES });

  #reexaminer: Reexaminer | undefined;

  static async resume(log: LogReader, size: number, digest?: string, sharesGateThread = false): Promise<Review> {
    const review = new Review(log, size, digest);
    if (sharesGateThread) review.#reexaminer = new Reexaminer(log);
    const earlier =
      size === 0 ? [] : [...(await log.stream(GOVERNANCE)), ...(await readRoutine(log, size))].map(assumeEvent);
    await review.#restore(earlier.filter((event) => event.index < size && !findEventFault(event)));
    return review;
  }

  private constructor(log: LogReader, size: number, digest: string | undefined) {
    this.#log = log;
    this.size = size;
    this.#feed = new Feed(log, size);
    this.#replay = new Replay(new PolicyShelf(), (text) => hash("sha256", text, "hex"), digest);
  }

  get digest(): string {
    return this.#replay.digest;
  }

  get governance(): Governance {
    return this.#replay.governance;
  }

  /**
   * Goes on toward `until` by one page at most, and then a little further so as not to stop inside a command.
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

  async #read(limit: number, observe: Observer): Promise<Fault[]> {
    const stretch = await this.#feed.next(limit);
    const { events, content: stored } = stretch;
    const faults = [...stretch.faults];
    await shelvePolicies(this.#log, this.governance.policies, events);
    await this.#restoreFamilies(events);
    const turn = new Turn();
    for (const event of events) {
      const root = rootOfEvent(event);
      const tree = root === undefined ? undefined : this.#treeOf(root);
      const lists = tree && (this.#lists.get(tree.index) ?? (await this.#loadLists(tree, faults)));
      const before = root === undefined ? undefined : this.#replay.families.get(root);
      const content = root === undefined ? undefined : this.#held.take(root, event, stored.all);
      const vault = content && lists ? { content, lists, examiner: EXAMINER.name } : undefined;
      const examined =
        vault && before && this.#reexaminer && (await this.#reexaminer.examine(this.governance, before, event, vault));
      this.#check(event, examined ? { ...vault, examined } : vault, faults);
      this.#reexaminer?.take(before, event);
      if (event.type === "run.opened" && event.body.continues)
        await this.#checkContinuation(event, event.body.continues.run, faults);

      const after = root === undefined ? undefined : this.#replay.families.get(root);
      observe(event, before ?? after, stored.at(event.index));
      if (root !== undefined && !after) this.#forget([root]);
      if (turn.isOver) await turn.pass();
    }
    this.size = stretch.until;
    for (const { type, body } of events) if (type === "content.erased") this.#forgetErased(body.events);
    return faults;
  }

  #check(event: Event, vault: Vault | undefined, faults: Fault[]): void {
    if (!vault && "facts" in event.body) this.withoutContent++;
    for (const { index, detail, isOfOtherExaminer } of this.#replay.step(event, vault)) {
      faults.push({ rule: isOfOtherExaminer ? "other-examiner" : "replay-divergence", index, detail });
    }
    // By rules that it does not know, it would take honest events for forged ones.
    requireRules(this.governance.rulesVersion);
    for (const violation of this.#checker.step(event)) faults.push({ rule: "broken-invariant", ...violation });
  }

  /** The replayer has long dropped the earlier run, so that is read again. */
  async #checkContinuation(opened: Event<"run.opened">, run: string, faults: Fault[]): Promise<void> {
    const earlier = (await familyEvents(this.#log, run)).filter(({ index }) => index < opened.index);
    const detail = checkContinuation(this.governance, opened, earlier);
    if (detail) faults.push({ rule: "replay-divergence", index: opened.index, detail });
  }

  /** The version of the governed tree that is in force for a family. */
  #treeOf(root: string): Tree | undefined {
    const system = this.#replay.families.get(root)?.runs.get(root)?.opened.body.system;
    return system === undefined ? undefined : this.governance.systems.get(system)?.trees.at(-1);
  }

  async #loadLists(tree: Tree, faults: Fault[]): Promise<Lists | false> {
    const loaded = await loadLists(this.#log, this.governance, tree).catch((error): Lists => {
      if (!isRefusal(error)) throw error;
      const detail = `${error.message} Facts that rest on this version of the lists are taken as recorded.`;
      faults.push({ rule: "other-examiner", index: tree.index, detail });
      return new Map();
    });
    const sources = [...this.governance.policies.policy(tree.body.policy).sources.values()];
    const lists = sources.every(({ kind, name }) => kind !== "list" || loaded.has(name)) && loaded;
    // No later event is decided under an earlier version, and each may hold a million rows.
    for (const { index } of this.governance.systems.get(tree.body.system)?.trees ?? []) this.#lists.delete(index);
    this.#lists.set(tree.index, lists);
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
      const pace = createPace();
      const earlier = (await familyEvents(this.#log, root, pace)).filter(
        (one) => one.index < this.size && !findEventFault(one),
      );
      const openings = await readContent(this.#log, earlier, [], pace);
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

  #forgetErased(ranges: ErasedRanges): void {
    this.#forget(this.#held.findErased(ranges));
    for (const { trees } of this.governance.systems.values()) {
      for (const { index, body } of trees.filter((tree) => this.#lists.has(tree.index))) {
        if (body.lists.some(({ content }) => isErased(ranges, content.at))) this.#lists.delete(index);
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
