import type { Sql } from "postgres";
import { LedgerError } from "./format/error.ts";
import { TILE_WIDTH } from "./format/tile.ts";
import { readHead } from "./store/head.ts";
import type { Store } from "./store/store.ts";
import type { Tree } from "./store/tree.ts";

/** How often a replica is asked how far it has come, while there are reads. */
const ASK_MS = 1000;

export interface ReplicaOptions {
  readonly sql: Sql;
  /** Told when the replica comes into use, and with the cause when it falls out of it. */
  onChange(failure: unknown): void;
}

/**
 * A standby that takes reads of events off the primary. What it returns is checked against the tree that the primary
 * committed, so it can be late, dead or wrong, and the only effect is that the primary is read instead. Content is never
 * read from it, since one that lags would still hold what has been erased.
 */
export class Replica {
  readonly #primary: Store;
  readonly #store: Store;
  readonly #tree: Tree;
  readonly #onChange: ReplicaOptions["onChange"];
  /** How many of the log's events it is known to hold. */
  #size = 0;
  #isInUse: boolean | undefined;
  #askAt = 0;

  constructor(primary: Store, tree: Tree, { sql, onChange }: ReplicaOptions) {
    this.#primary = primary;
    this.#store = { ...primary, sql };
    this.#tree = tree;
    this.#onChange = onChange;
    this.#askSoon();
  }

  /** `read` needs the events below `end`, and checks what it gets. */
  async read<Result>(end: number, read: (store: Store) => Promise<Result>): Promise<Result> {
    if (end > this.#reach()) return read(this.#primary);
    try {
      return await read(this.#store);
    } catch (error) {
      this.#note(0, error);
      return read(this.#primary);
    }
  }

  /** Pages of one event an index: from the replica as far as it goes, and the rest from the primary. */
  async *range<Page extends readonly unknown[]>(
    from: number,
    to: number,
    read: (store: Store, from: number, to: number) => AsyncIterable<Page>,
  ): AsyncGenerator<Page> {
    let next = from;
    try {
      for await (const page of read(this.#store, from, Math.min(to, this.#reach()))) {
        next += page.length;
        yield page;
      }
    } catch (error) {
      this.#note(0, error);
    }
    yield* read(this.#primary, next, to);
  }

  /** A finished tile is checked whole, so one that the replica has only begun is of no use. */
  #reach(): number {
    this.#askSoon();
    const begun = this.#size - (this.#size % TILE_WIDTH);
    return this.#tree.head.size < begun + TILE_WIDTH ? this.#size : begun;
  }

  /** No read waits for the answer. */
  #askSoon(): void {
    if (performance.now() < this.#askAt) return;
    this.#askAt = Number.POSITIVE_INFINITY;
    void this.#sharedSize()
      .then(
        (size) => this.#note(size),
        (error) => this.#note(0, error),
      )
      .finally(() => {
        this.#askAt = performance.now() + ASK_MS;
      });
  }

  async #sharedSize(): Promise<number> {
    const { size, root } = await readHead(this.#store);
    // It can be ahead of what this process has seen.
    if (size > this.#tree.head.size) return this.#tree.head.size;
    if ((await this.#tree.rootAt(size)) !== root) throw new LedgerError("tampered", "It holds another history.");
    return size;
  }

  #note(size: number, failure?: unknown): void {
    this.#size = size;
    const isInUse = failure === undefined;
    if (isInUse !== this.#isInUse) this.#onChange(failure);
    this.#isInUse = isInUse;
  }
}
