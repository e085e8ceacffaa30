import { LedgerError } from "../format/error.ts";
import type { Write } from "../log.ts";
import type { Claim } from "../store/idempotency.ts";

/** Past either bound a write is refused at once, so that overload costs bounded memory and time. */
export const MAX_WAITING_WRITES = 10_000;
export const MAX_WAITING_BYTES = 64 * 2 ** 20;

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

/** A write counts toward the bounds from when it is added until it is settled. */
export class Queue {
  #waiting: Waiting[] = [];
  readonly #unsettled = new Set<Promise<unknown>>();
  #bytes = 0;

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  add<Reply>(write: Write<Reply>, claim: Claim | undefined): Promise<Reply> {
    const bytes = write.bytes ?? 0;
    const { size } = this.#unsettled;
    if (size >= MAX_WAITING_WRITES || (size > 0 && this.#bytes + bytes > MAX_WAITING_BYTES)) {
      throw new LedgerError("queue-full", "Too many writes are waiting. Try again in a moment.");
    }
    const reply = new Promise<unknown>((resolve, reject) => {
      this.#waiting.push({ write, claim, streams: write.streams ?? [], resolve, reject });
    });
    const release = () => {
      this.#unsettled.delete(reply);
      this.#bytes -= bytes;
    };
    this.#unsettled.add(reply);
    this.#bytes += bytes;
    reply.then(release, release);
    return reply as Promise<Reply>;
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#unsettled);
  }

  take(count = Number.POSITIVE_INFINITY): Waiting[] {
    return this.#waiting.splice(0, count);
  }

  putBack(writes: readonly Waiting[]): void {
    this.#waiting.unshift(...writes);
  }
}
