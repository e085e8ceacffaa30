import { setImmediate as nextTurn } from "node:timers/promises";
import type { Follower } from "../follower.ts";
import { isLedgerError, LedgerError } from "../format/error.ts";
import type { Write } from "../log.ts";
import type { Notary } from "../notary.ts";
import { makeClaim } from "../store/idempotency.ts";
import { replicated } from "../store/replicated.ts";
import { ask, type Connection, tampered, unavailable } from "../store/store.ts";
import { Batch } from "./batch.ts";
import { Commit, type Finished, PART_LEAVES } from "./commit.ts";
import { Conflict } from "./conflict.ts";
import { Fairness } from "./fairness.ts";
import { Queue, type Waiting } from "./queue.ts";
import type { Turns } from "./turns.ts";

const WRITES_PER_BATCH = 256;
/** A busy instance would otherwise move the head every time before another had caught up and decided. */
const CONFLICTS_BEFORE_LOCKING = 2;
/** A write this large, such as a long list, outlasts any turn, and each attempt costs seconds. It locks after one. */
const LARGE_WRITE_BYTES = 4 * 2 ** 20;
/** By now the longest turn was too short, as for an erasure that rewrites a long list's row. */
const CONFLICTS_IN_ALL_TURNS = 9;
/** Batches in a row that answer no write. No honest write needs so many. */
const MAX_FRUITLESS_BATCHES = 32;

interface WriterOptions {
  readonly follower: Follower;
  readonly notary: Notary;
  readonly clock: () => number;
  /** Whether other instances can write to the database. */
  readonly shared: boolean;
  /** Set in the background process. */
  readonly turns?: Turns | undefined;
}

interface Attempt extends Finished {
  readonly batch: Batch;
}

/** Group commit: the writes that arrive during one commit are decided and committed together in the next. */
export class Writer {
  readonly #options: WriterOptions;
  readonly #follower: Follower;
  readonly #queue = new Queue();
  readonly #fairness = new Fairness();
  #running: Promise<void> | undefined;
  #closed = false;
  /** The batch that is decided and not yet known to be committed. */
  #batch: Batch | undefined;
  #wasBulk = false;
  #conflicts = 0;
  /** The most that a write has brought back to the queue since the last batch was taken. */
  #earlierConflicts = 0;
  /** The last batch that lost the head had a large write. */
  #wasLarge = false;
  #fruitless = 0;

  constructor(options: WriterOptions) {
    this.#options = options;
    this.#follower = options.follower;
  }

  async write<Reply>(write: Write<Reply>): Promise<Reply> {
    const rest = this.#fairness.admit(write);
    if (rest) await rest;
    if (this.#closed) throw new LedgerError("closed", "The ledger is shutting down.");
    const reply = this.#queue.add(
      write,
      write.idempotency && makeClaim(this.#follower.store.secrets, write.idempotency),
    );
    this.#earlierConflicts = Math.max(this.#earlierConflicts, write.conflicts ?? 0);
    this.#running ??= this.#run();
    return reply;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#running;
    await this.#queue.settled();
  }

  async #run(): Promise<void> {
    do {
      // Lets the requests that have already arrived join the batch.
      await nextTurn();
      [this.#conflicts, this.#earlierConflicts] = [Math.max(this.#conflicts, this.#earlierConflicts), 0];
      const attempt = () => this.#follower.mutex.run(() => this.#writeBatch(this.#take()));
      await (this.#options.turns?.take(this.#conflicts, attempt) ?? attempt());
    } while (!this.#queue.isEmpty);
    this.#running = undefined;
  }

  #take(): Waiting[] {
    return this.#queue.take(WRITES_PER_BATCH, (sender) => this.#fairness.countFitting(sender));
  }

  async #writeBatch(writes: readonly Waiting[]): Promise<void> {
    this.#batch = undefined;
    this.#fairness.startBatch();
    try {
      if (this.#options.notary.refusal !== undefined) throw this.#options.notary.refusal;
      this.#fruitless += 1;
      if (this.#fruitless > MAX_FRUITLESS_BATCHES) throw new LedgerError("unavailable", "The write was never decided.");
      await this.#follower.recover();
      const { batch, growth, rekeyed } = await replicated(this.#follower.store, () => this.#attempt(writes));
      this.#wasBulk = batch.leaves.length >= 2 * PART_LEAVES;
      if (rekeyed) this.#follower.store.secrets.advance(rekeyed.inUse, rekeyed.current);
      if (growth !== undefined) this.#follower.advance(batch.leaves, growth);
      this.#fairness.endBatch(batch.staged.map(({ waiting }) => waiting.write));
      this.#conflicts = 0;
      if (batch.answers.length > 0) this.#fruitless = 0;
      for (const answer of batch.answers) answer();
      this.#queue.putBack(batch.later);
    } catch (error) {
      await this.#undo(writes, error);
    }
  }

  /** One round trip, unless a transaction is worth its two more. */
  #attempt(writes: readonly Waiting[]): Promise<Attempt> {
    const { turns } = this.#options;
    const isHopeless = this.#conflicts >= (this.#wasLarge ? 1 : CONFLICTS_IN_ALL_TURNS);
    const mustLock = isHopeless || (this.#conflicts >= CONFLICTS_BEFORE_LOCKING && (turns?.wasInTime ?? true));
    const isBulk = this.#wasBulk && writes.length > 1 && !turns;
    if (this.#options.shared && (mustLock || isBulk)) return this.#attemptInTransaction(writes, mustLock);
    return this.#decideAndCommit(writes, this.#follower.store.sql, false);
  }

  /** With `lock` it holds the head while it catches up and decides, so that it cannot lose again. */
  async #attemptInTransaction(writes: readonly Waiting[], lock: boolean): Promise<Attempt> {
    let attempt: Promise<Attempt> | undefined;
    const run = async (sql: Connection) => {
      // Raw, as is all of the commit path. An instance that hangs must not keep the head from the others.
      await ask(sql`set local idle_in_transaction_session_timeout = '10s'`);
      if (lock) await ask(sql`select from head for update`).then(() => this.#follower.catchUp());
      return this.#decideAndCommit(writes, sql, true);
    };
    try {
      return await this.#follower.store.sql.begin((sql) => (attempt = run(sql)));
    } catch (error) {
      // A lost connection ends the transaction at once, while the attempt may still be deciding.
      await attempt;
      throw unavailable(error);
    }
  }

  async #decideAndCommit(writes: readonly Waiting[], sql: Connection, inParts: boolean): Promise<Attempt> {
    const batch = new Batch(this.#follower, this.#options.clock(), this.#fairness);
    const commit = new Commit(this.#follower, sql, batch);
    this.#batch = batch;
    await batch.decide(writes, inParts ? () => commit.sendAhead() : undefined);
    return { batch, ...(await commit.finish()) };
  }

  /** A commit whose fate is unknown is refused. If it did land, it is caught up with like any other instance's. */
  async #undo(writes: readonly Waiting[], failure: unknown): Promise<void> {
    const rollingBack = this.#follower.rollBack((this.#batch?.leaves.length ?? 0) > 0);
    try {
      if (!(failure instanceof Conflict)) throw failure;
      if (failure.over === "stream") await this.#findEndedStreams();
      this.#conflicts += 1;
      this.#wasLarge = this.#batch?.staged.some(({ write }) => write.bytes >= LARGE_WRITE_BYTES) ?? false;
      this.#queue.putBack(writes);
    } catch (error) {
      // Those behind have waited as long for the database, and would each wait as long again.
      const isOutage = isLedgerError(error, "unavailable") && this.#fruitless <= MAX_FRUITLESS_BATCHES;
      for (const waiting of [...writes, ...(isOutage ? this.#queue.takeAll() : [])]) waiting.reject(error);
      this.#conflicts = 0;
      this.#fruitless = 0;
    }
    await rollingBack;
  }

  /** A stream that was taken to be new was not. Once that is known, only the writes to it are refused. */
  async #findEndedStreams(): Promise<void> {
    const { store, tree, streams } = this.#follower;
    const opened = (this.#batch?.leaves ?? []).filter(({ entry }) => entry.seq === 0).map(({ entry }) => entry.stream);
    const states = await streams.load(store, tree, opened);
    if ([...states.values()].every((state) => state === "new")) {
      throw tampered(undefined, "A row that the log did not write is in the way of a stream's next event.");
    }
  }
}
