import type { Follower } from "../follower.ts";
import { isLedgerError } from "../format/error.ts";
import type { Leaf } from "../format/leaf.ts";
import { AGAIN } from "../log.ts";
import { keyExpired, type NewClaim, refuseDate, selectClaims } from "../store/idempotency.ts";
import { isStreamName, type StreamHeads, type StreamState } from "../store/stream-heads.ts";
import type { Fairness } from "./fairness.ts";
import type { Waiting } from "./queue.ts";
import { repeat } from "./repeat.ts";
import { type Position, StagedWrite } from "./staged-write.ts";

/** A batch takes no further write past either, so that one commit never holds the thread or the database for long. */
const FULL_LEAVES = 2048;
const FULL_BYTES = 4 * 2 ** 20;

/** One attempt at deciding some writes, one after another, at one head. */
export class Batch implements Position {
  readonly time: string;
  /** The same, in milliseconds. */
  readonly now: number;
  readonly heads: StreamHeads;
  readonly leaves: Leaf[] = [];
  /** The writes that appended events, in order. */
  readonly staged: { readonly waiting: Waiting; readonly write: StagedWrite }[] = [];
  readonly claims = new Map<string, NewClaim>();
  /** To be called only once the head is known to have held. Refusals wait for that too. */
  readonly answers: (() => void)[] = [];
  /** The writes for the next batch. */
  readonly later: Waiting[] = [];
  readonly #follower: Follower;
  readonly #fairness: Fairness;
  readonly #first: number;
  readonly #streams = new Map<string, StreamState>();
  #bytes = 0;

  constructor(follower: Follower, now: number, fairness: Fairness) {
    this.#fairness = fairness;
    this.#follower = follower;
    this.#first = follower.tree.head.size;
    this.heads = follower.streams;
    this.now = Math.max(now, follower.time);
    this.time = new Date(this.now).toISOString();
  }

  get next(): number {
    return this.#first + this.leaves.length;
  }

  stateOf(stream: string): StreamState | undefined {
    return this.#streams.get(stream) ?? this.heads.get(stream);
  }

  /** `between` runs before each write is decided. */
  async decide(writes: readonly Waiting[], between?: () => Promise<void> | undefined): Promise<void> {
    const fresh = await this.#answerRepeats(writes);
    const failures = await this.#prepare(fresh);
    for (const waiting of fresh) {
      const pause = between?.();
      if (pause !== undefined) await pause;
      const isFull =
        this.leaves.length >= FULL_LEAVES || this.#bytes >= FULL_BYTES || !this.#fairness.hasTurn(waiting.write);
      if (failures.has(waiting)) this.answers.push(() => waiting.reject(failures.get(waiting)));
      else if (isFull || (waiting.claim && this.claims.has(waiting.claim.key))) this.later.push(waiting);
      else this.#fairness.timeDecision(waiting.write, () => this.#decideOne(waiting));
    }
  }

  /** Returns the writes that are not repeats. */
  async #answerRepeats(writes: readonly Waiting[]): Promise<Waiting[]> {
    const stored = await selectClaims(
      this.#follower.store,
      writes.flatMap(({ claim }) => claim ?? []),
    );
    return writes.filter((waiting) => {
      const { claim, write } = waiting;
      const { idempotency } = write;
      if (!claim || !idempotency) return true;
      const first = stored.get(claim.key);
      if (typeof first === "object") {
        this.answers.push(() => waiting.resolve(repeat(this.#follower, idempotency, claim, first)));
        return false;
      }
      const refusal = first === "spent" ? keyExpired() : refuseDate(claim, this.now);
      if (refusal) this.answers.push(() => waiting.reject(refusal));
      return !refusal;
    });
  }

  /** Returns why each write that cannot be decided failed. A database that is down fails the whole batch. */
  async #prepare(writes: readonly Waiting[]): Promise<Map<Waiting, unknown>> {
    const failures = new Map<Waiting, unknown>();
    const loading: Promise<unknown>[] = [];
    for (const waiting of writes) {
      const fail = (error: unknown) => failures.set(waiting, error);
      try {
        if (waiting.fault !== undefined) throw waiting.fault;
        for (const work of [this.#loadStreams(waiting.streams), waiting.write.prepare?.()]) {
          if (work !== undefined) loading.push(work.catch(fail));
        }
      } catch (error) {
        fail(error);
      }
    }
    await Promise.all(loading);
    const outage = [...failures.values()].find((error) => isLedgerError(error, "unavailable"));
    if (outage !== undefined) throw outage;
    return failures;
  }

  /** Keeps the heads in the batch, where the cache cannot drop them before they are used. */
  #loadStreams(streams: readonly string[]): Promise<void> | undefined {
    const unknown = new Set<string>();
    for (const stream of streams) {
      const state = this.stateOf(stream);
      if (state !== undefined) this.#streams.set(stream, state);
      else if (isStreamName(stream)) unknown.add(stream);
    }
    if (unknown.size === 0) return undefined;
    const { store, tree } = this.#follower;
    return this.heads.load(store, tree, [...unknown]).then((states) => {
      for (const [stream, state] of states) this.#streams.set(stream, state);
    });
  }

  #decideOne(waiting: Waiting): void {
    const write = new StagedWrite(this);
    let reply: unknown;
    try {
      reply = waiting.write.decide(write);
      if (reply !== AGAIN && write.erasures.length > 0 && write.leaves.length === 0) {
        throw new TypeError("A write that erases content must append an event that says so.");
      }
    } catch (error) {
      this.answers.push(() => waiting.reject(error));
      return;
    } finally {
      write.end();
    }
    if (reply === AGAIN || write.unknownStreams.length > 0) {
      waiting.streams = [...waiting.streams, ...write.unknownStreams];
      this.later.push(waiting);
      return;
    }
    this.#keep(waiting, write);
    this.answers.push(() => waiting.resolve(reply));
  }

  /** A write without events leaves nothing behind: no content, no text and no idempotency key. */
  #keep(waiting: Waiting, write: StagedWrite): void {
    const { first, leaves } = write;
    const last = leaves.at(-1);
    if (last === undefined) return;
    this.staged.push({ waiting, write });
    this.#bytes += write.bytes;
    for (const leaf of leaves) this.leaves.push(leaf);
    for (const [stream, state] of write.streams) this.#streams.set(stream, state);
    const { claim } = waiting;
    if (!claim) return;
    const { key, request, expiry } = claim;
    this.claims.set(key, { key, request, expiry, first, count: leaves.length, lastHash: last.hash });
  }
}
