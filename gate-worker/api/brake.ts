const MS_PER_REFUSAL = 2;
/** So many milliseconds' worth of refusals go out at once. */
const BURST_MS = 100;
/** No longer than `Retry-After` asks a client to wait. */
const LONGEST_PAUSE_MS = 1000;

/**
 * Spaces out the answers to a flood. A sender that is refused at once asks again at once, and would keep the gate's
 * thread as busy as if it were served.
 */
export class Brake {
  #next = Number.NEGATIVE_INFINITY;

  /** How long to hold back one more refusal. `now` is in milliseconds. */
  pauseAt(now: number): number {
    this.#next = Math.min(Math.max(this.#next + MS_PER_REFUSAL, now - BURST_MS), now + LONGEST_PAUSE_MS);
    return Math.max(this.#next - now, 0);
  }
}
