import { LedgerError } from "./format/error.ts";
import type { Leaf } from "./format/leaf.ts";
import type { Decider, Head, StreamRules } from "./log.ts";
import { Mutex } from "./mutex.ts";
import { PAGE_LEAVES, readIndexes, readRange } from "./read-leaves.ts";
import { parseLeaf, selectRange } from "./store/events.ts";
import { readHead, sameHead } from "./store/head.ts";
import { awaitStandby } from "./store/replicated.ts";
import type { Store } from "./store/store.ts";
import { StreamHeads } from "./store/stream-heads.ts";
import { checkSnapshot, selectSnapshot } from "./store/stream-snapshot.ts";
import { type Growth, Tree } from "./store/tree.ts";

type Listener = (leaves: readonly Leaf[]) => void;

/** What this instance knows to be committed. It only ever grows, by its own commits or by catching up with others'. */
export class Follower {
  readonly store: Store;
  readonly tree: Tree;
  readonly streams: StreamHeads;
  /** Held by whoever may move the head. Readers never take it. */
  readonly mutex = new Mutex();
  /** Of the newest event, in milliseconds. */
  time = 0;
  /** The size at which the pinned streams were last saved. */
  snapshotSize = 0;
  /** Hears of what others commit from the moment that it is set. */
  decider: Decider | undefined;

  readonly #listeners = new Set<Listener>();
  #mayBeBehind = false;
  /** A call to the decider that has not succeeded yet. Nothing is decided until it has. */
  #owed: (() => Promise<void> | undefined) | undefined;

  static async start(store: Store, rules: StreamRules): Promise<Follower> {
    const snapshotRow = await selectSnapshot(store);
    const stored = await readHead(store);
    await awaitStandby(store);
    const tree = await Tree.load(store, stored);
    const { size } = tree.head;
    const snapshot = await checkSnapshot(store, tree, snapshotRow);
    const follower = new Follower(store, tree, new StreamHeads(rules, snapshot.pinned));
    for await (const leaves of readRange(store, tree, snapshot.size, size)) follower.streams.advance(leaves);
    const [newest] = await readIndexes(store, tree, size === 0 ? [] : [size - 1]);
    follower.time = newest === undefined ? 0 : Date.parse(newest.entry.time);
    follower.snapshotSize = snapshot.size;
    return follower;
  }

  private constructor(store: Store, tree: Tree, streams: StreamHeads) {
    this.store = store;
    this.tree = tree;
    this.streams = streams;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Waits for a commit under way only if the database shows a head that this instance does not know. */
  async refresh(): Promise<Head> {
    const known = this.tree.head;
    const stored = await readHead(this.store);
    if (this.#owed !== undefined || !(sameHead(stored, known) || sameHead(stored, this.tree.head))) {
      await this.mutex.run(() => this.catchUp());
    }
    return this.tree.head;
  }

  /** The next batch catches up before it is decided. */
  suspectNews(): void {
    this.#mayBeBehind = true;
  }

  // The caller of each method below holds the mutex.

  /** Takes in leaves that are committed. */
  advance(leaves: readonly Leaf[], growth: Growth): void {
    const newest = leaves.at(-1);
    if (newest === undefined) return;
    this.tree.advance(growth);
    this.streams.advance(leaves);
    this.time = Date.parse(newest.entry.time);
    for (const listener of this.#listeners) {
      try {
        listener(leaves);
      } catch (error) {
        process.emitWarning(error as Error);
      }
    }
  }

  /** After a batch that did not commit, or may not have. A decider that fails here is asked again by `recover`. */
  async rollBack(decided: boolean): Promise<void> {
    this.#mayBeBehind = true;
    if (!decided) return;
    this.#owed = () => this.decider?.rolledBack();
    await this.#payDecider().catch(() => {});
  }

  /** Makes sure that the decider is at the head, as far as is known. */
  async recover(): Promise<void> {
    if (this.#mayBeBehind) await this.catchUp();
  }

  async catchUp(): Promise<void> {
    this.#mayBeBehind = true;
    await this.#payDecider();
    const stored = await readHead(this.store);
    if (!sameHead(stored, this.tree.head)) {
      await awaitStandby(this.store);
      for await (const leaves of this.#leavesUpTo(stored)) {
        this.#owed = () => this.decider?.caughtUp(leaves);
        this.advance(leaves, this.tree.growth(leaves));
        await this.#payDecider();
      }
    }
    this.#mayBeBehind = false;
  }

  async #payDecider(): Promise<void> {
    await this.#owed?.();
    this.#owed = undefined;
  }

  /** Yields no leaf before it is proved to lie between the known head and the stored one. */
  async *#leavesUpTo(stored: Head): AsyncGenerator<Leaf[]> {
    const known = this.tree.head;
    if (stored.size <= known.size) throw diverged(stored, known);
    if (stored.size - known.size <= PAGE_LEAVES) {
      const rows = await selectRange(this.store, known.size, stored.size);
      if (sameHead(this.tree.growth(rows).head, stored)) {
        yield rows.map(parseLeaf);
        return;
      }
    }
    const ahead = await Tree.load(this.store, stored);
    if ((await ahead.rootAt(known.size)) !== known.root) throw diverged(stored, known);
    yield* readRange(this.store, ahead, known.size, stored.size);
  }
}

/** `known` was committed once, and `stored` does not extend it. */
export function diverged(stored: Head, known: Head): LedgerError {
  const isShorter = stored.size < known.size;
  const what = isShorter
    ? `The database holds ${stored.size} events, but the log had ${known.size}.`
    : `The database's first ${known.size} events are not those that the log had.`;
  return restored(what, isShorter ? stored.size : undefined);
}

export function restored(what: string, index?: number): LedgerError {
  const cause = "It was restored from a backup or changed from outside, so nothing is signed or written.";
  return new LedgerError("refuses-to-sign", `${what} ${cause} To see the way forward, run: flowledger recover`, {
    index,
  });
}
