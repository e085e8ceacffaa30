import type { Logger } from "pino";

/** About a second's work. A worker that is less behind is not worth a line. */
const FAR_BEHIND = 10_000;
const TELL_EVERY_MS = 15_000;

/** Says in the server's log how far a worker has come that stays far behind, as in a rebuild, and when it has caught up. */
export class Progress {
  readonly #logger: Pick<Logger, "info">;
  /** Since it fell behind or was last told of. */
  #since: { readonly time: number; readonly covered: number; readonly lag: number } | undefined;
  #hasTold = false;

  constructor(logger: Pick<Logger, "info">) {
    this.#logger = logger;
  }

  note(covered: number, events: number, time = performance.now()): void {
    const [since, lag] = [this.#since, events - covered];
    if (lag < FAR_BEHIND) {
      if (this.#hasTold) this.#logger.info({ covered, events }, "The worker has caught up with the log");
      [this.#since, this.#hasTold] = [undefined, false];
      return;
    }
    // Having gone back, it has begun a rebuild.
    if (since && covered >= since.covered) {
      if (time - since.time < TELL_EVERY_MS) return;
      const gained = since.lag - lag;
      const secondsLeft = gained > 0 ? Math.ceil(((lag / gained) * (time - since.time)) / 1000) : undefined;
      const percent = Math.floor((100 * covered) / events);
      this.#logger.info(
        { covered, events, percent, secondsLeft },
        "The worker is behind the log. Pages are not complete yet",
      );
      this.#hasTold = true;
    }
    this.#since = { time, covered, lag };
  }
}
