import { setTimeout } from "node:timers/promises";
import { inTime } from "./patience.ts";

/** After this many steps the clients slow down, so that a round that has to wait does not swell the log. */
const BRISK_STEPS = 120;
const SLOW_MS = 250;

/** Lets the clients work during a round, and holds each between two of its steps while the round is judged. */
export class Pace {
  readonly #steps = new Set<Promise<unknown>>();
  #taken = 0;
  #open: (() => void) | undefined;
  #opened: Promise<void> | undefined;

  constructor() {
    void this.hold();
  }

  async step<Result>(pauseMs: number, work: () => Promise<Result>): Promise<Result> {
    await setTimeout(this.#taken < BRISK_STEPS ? pauseMs : SLOW_MS + pauseMs);
    while (this.#opened) await this.#opened;
    this.#taken += 1;
    const step = work();
    this.#steps.add(step);
    return step.finally(() => this.#steps.delete(step));
  }

  /** Also makes the clients brisk again. */
  go(): void {
    this.#taken = 0;
    this.#opened = undefined;
    this.#open?.();
  }

  /** Resolves when every step under way has ended. */
  async hold(): Promise<void> {
    this.#opened = new Promise((resolve) => {
      this.#open = resolve;
    });
    await inTime("every request to be answered", Promise.allSettled(this.#steps));
  }
}
