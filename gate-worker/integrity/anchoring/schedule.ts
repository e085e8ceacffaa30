import type { Services } from "../../core/index.ts";
import type { Anchorer } from "./anchorer.ts";
import type { Standing } from "./book.ts";
import { isOnline } from "./reach.ts";

const FIRST_RETRY_MS = 5000;
const LONGEST_RETRY_MS = 5 * 60_000;

/** Says when each anchor is asked: once in each of its intervals, and after a failure with doubling pauses. */
export class Schedule {
  readonly #anchorer: Anchorer;
  readonly #services: Services;
  readonly #busy = new Set<number>();
  /** When each was last asked. */
  readonly #asked = new Map<number, number>();
  readonly #retries = new Map<number, { readonly pauseMs: number; readonly at: number }>();

  constructor(services: Services, anchorer: Anchorer) {
    this.#services = services;
    this.#anchorer = anchorer;
  }

  /** Starts what is due. It may be called again before it has settled. */
  async tick(): Promise<void> {
    const due = this.#anchorer.book.standings.filter((standing) => this.#isDue(standing));
    if (due.length === 0) return;
    // One checkpoint for all, so that one proof can carry every witness's cosignature.
    const checkpoint = this.#services.log.checkpoint();
    await Promise.all(due.map((standing) => this.#ask(standing, checkpoint)));
  }

  #isDue(standing: Standing): boolean {
    const { added, recorded, failed } = standing;
    if (!isOnline(standing) || this.#busy.has(added.index)) return false;
    const now = this.#services.clock();
    const intervalAt = (time: number) => Math.floor(time / ((added.body.everySeconds ?? 0) * 1000));
    const asked = this.#asked.get(added.index) ?? 0;
    const recordedAt = recorded ? Date.parse(recorded.time) : 0;
    // Behind a clock that was set back the log's time stands still, and cannot say when the anchor was last asked.
    const last = intervalAt(recordedAt) > intervalAt(now) ? asked : recordedAt;
    const isOwed = !recorded || failed !== undefined || intervalAt(now) !== intervalAt(last);
    return isOwed && (now < asked || now >= (this.#retries.get(added.index)?.at ?? 0));
  }

  async #ask(standing: Standing, checkpoint: Promise<string>): Promise<void> {
    const { clock, logger } = this.#services;
    const { index, body } = standing.added;
    this.#busy.add(index);
    this.#asked.set(index, clock());
    const attempt = await checkpoint
      .then((signed) => this.#anchorer.submit(standing, signed))
      .catch((error: Error) => ({ error }));
    this.#busy.delete(index);
    if (!("error" in attempt)) return void this.#retries.delete(index);

    const before = this.#retries.get(index)?.pauseMs;
    const pauseMs = Math.min(before === undefined ? FIRST_RETRY_MS : 2 * before, LONGEST_RETRY_MS);
    this.#retries.set(index, { pauseMs, at: clock() + pauseMs });
    logger.warn({ anchor: body.anchor, retryInMs: pauseMs }, `Anchoring failed: ${attempt.error.message}`);
  }
}
