import { LIMITS } from "../../../flow/limits.ts";

const MS_PER_REFUSAL = 2;
/** A refused body is read and thrown away, so that its sender gets to see the answer. This is the rate of that. */
const BYTES_PER_MS = 32 * 1024;
/** So many milliseconds' worth of refusals go out at once. */
const BURST_MS = 100;

/**
 * Spaces out the answers to a flood. A sender that is refused at once asks again at once, and would keep the gate's
 * thread as busy as if it were served.
 */
export class Brake {
  /** Each has its own line, so that a flood of large bodies does not hold back the answer to a mistyped key. */
  readonly #small = { next: Number.NEGATIVE_INFINITY, longestPauseMs: 1000 };
  readonly #large = { next: Number.NEGATIVE_INFINITY, longestPauseMs: 10_000 };

  /** How long to hold back the refusal of a request with a body of `bytes`. `now` is in milliseconds. */
  pauseAt(now: number, bytes: number): number {
    const readingMs = Math.min(bytes, LIMITS.requestBytes) / BYTES_PER_MS;
    const line = readingMs > MS_PER_REFUSAL ? this.#large : this.#small;
    const at = Math.min(Math.max(line.next, now - BURST_MS), now + line.longestPauseMs);
    line.next = at + Math.max(readingMs, MS_PER_REFUSAL);
    return Math.max(at - now, 0);
  }
}
