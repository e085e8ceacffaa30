/** Sending fewer than this takes too little of the thread to be worth moving. */
const MANY_ANSWERS = 16;
const LONGEST_HOLD_MS = 10;

/**
 * The answers of a batch that is committed. Under load they wait until the next batch is on its way to the database.
 * This thread then sends them, and reads the requests that follow them, at a time when it would have had nothing to do.
 */
export class HeldAnswers {
  #answers: readonly (() => void)[] = [];
  #timer: NodeJS.Timeout | undefined;

  give(answers: readonly (() => void)[], isNextWaiting: boolean): void {
    this.#release();
    this.#answers = answers;
    // The next batch may have to wait for something, such as a database that has gone away.
    if (isNextWaiting && answers.length >= MANY_ANSWERS) this.#timer = setTimeout(this.#release, LONGEST_HOLD_MS);
    else this.#release();
  }

  /** Call when the next batch is decided. Its statements leave in this turn of the event loop. */
  releaseSoon(): void {
    if (this.#answers.length > 0) setImmediate(this.#release);
  }

  readonly #release = (): void => {
    const answers = this.#answers;
    this.#answers = [];
    clearTimeout(this.#timer);
    for (const answer of answers) answer();
  };
}
