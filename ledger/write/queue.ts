import { LedgerError } from "../format/error.ts";
import type { Write } from "../log.ts";
import type { Claim } from "../store/idempotency.ts";
import { Shares } from "./shares.ts";

/** Past its sender's share of this a write is refused at once, so that overload costs bounded memory and time. */
export const MAX_WAITING_BYTES = 128 * 2 ** 20;
/** What a write counts for beside its own bytes. It also bounds their number. */
export const BYTES_PER_WRITE = 8192;

/** Before it is done, work is guessed in events, with a kibibyte of content as one. `Fairness` then goes by its real time. */
const BYTES_PER_EVENT = 1024;
const WORK_PER_BATCH = 4096;
/** While others wait, a sender's turn ends with the write that reaches this. */
const WORK_PER_TURN = 512;

export interface Waiting {
  readonly write: Write<unknown>;
  readonly claim: Claim | undefined;
  /** The streams whose heads are loaded before it is decided. */
  streams: readonly string[];
  /** Why it made an earlier batch fail. It is refused for that, so that the others can go on. */
  fault?: unknown;
  resolve(reply: unknown): void;
  reject(error: unknown): void;
}

const senderOf = (write: Write<unknown>): string => write.sender ?? "";
const workOf = ({ events = 1, bytes = 0 }: Write<unknown>): number => Math.max(events, bytes / BYTES_PER_EVENT);

export const queueFull = (): LedgerError =>
  new LedgerError("queue-full", "Too many requests are waiting. Try again in a moment.");

/** Senders take turns, and each one's writes keep their order. A write counts toward the bound until it is settled. */
export class Queue {
  /** By sender, in the order of their turns. */
  readonly #lanes = new Map<string, Waiting[]>();
  /** The first write of each turn that was last taken, unless it was put back. */
  readonly #turns = new Set<Waiting>();
  readonly #shares = new Shares(MAX_WAITING_BYTES);
  readonly #unsettled = new Set<Promise<unknown>>();
  #length = 0;

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  add<Reply>(write: Write<Reply>, claim: Claim | undefined): Promise<Reply> {
    const sender = senderOf(write);
    const bytes = BYTES_PER_WRITE + (write.bytes ?? 0);
    if (!this.#shares.take(sender, bytes)) throw queueFull();
    const reply = new Promise<unknown>((resolve, reject) => {
      this.#laneOf(sender).push({ write, claim, streams: write.streams ?? [], resolve, reject });
    });
    const release = () => {
      this.#unsettled.delete(reply);
      this.#shares.giveBack(sender, bytes);
    };
    this.#unsettled.add(reply);
    this.#length += 1;
    reply.then(release, release);
    return reply as Promise<Reply>;
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#unsettled);
  }

  /** The writes for one batch, at most `count`: a turn for each sender, as far as they fit. */
  take(count: number, countFitting = (_sender: string) => count): Waiting[] {
    this.#endTurns();
    const workPerTurn = this.#lanes.size === 1 ? WORK_PER_BATCH : WORK_PER_TURN;
    const writesPerTurn = Math.ceil(count / this.#lanes.size);
    const taken: Waiting[] = [];
    let work = 0;
    for (const [sender, lane] of this.#lanes) {
      if (work >= WORK_PER_BATCH || taken.length >= count) break;
      const first = taken.length;
      const mostWork = work + workPerTurn;
      const mostWrites = Math.min(count, first + writesPerTurn, first + countFitting(sender));
      for (const waiting of lane) {
        if (taken.length === first) this.#turns.add(waiting);
        taken.push(waiting);
        work += workOf(waiting.write);
        if (work >= mostWork || taken.length >= mostWrites) break;
      }
      lane.splice(0, taken.length - first);
    }
    this.#length -= taken.length;
    return taken;
  }

  takeAll(): Waiting[] {
    const all = [...this.#lanes.values()].flat();
    this.#lanes.clear();
    this.#turns.clear();
    this.#length = 0;
    return all;
  }

  /** A sender whose whole turn comes back keeps its place. */
  putBack(writes: readonly Waiting[]): void {
    for (const waiting of writes.toReversed()) {
      this.#laneOf(senderOf(waiting.write)).unshift(waiting);
      this.#turns.delete(waiting);
    }
    this.#length += writes.length;
  }

  /** Only now do those who had a turn go to the back, so that they are also behind all who have come since. */
  #endTurns(): void {
    for (const { write } of this.#turns) {
      const sender = senderOf(write);
      const lane = this.#laneOf(sender);
      this.#lanes.delete(sender);
      if (lane.length > 0) this.#lanes.set(sender, lane);
    }
    this.#turns.clear();
  }

  #laneOf(sender: string): Waiting[] {
    let lane = this.#lanes.get(sender);
    if (lane === undefined) {
      lane = [];
      this.#lanes.set(sender, lane);
    }
    return lane;
  }
}
