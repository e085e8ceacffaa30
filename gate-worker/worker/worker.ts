import { Mutex } from "../../ledger/mutex.ts";
import type { Services } from "../core/index.ts";
import { kept } from "../core/index.ts";
import { commitBatch, nextBatch } from "./batch.ts";
import { startAfresh } from "./checks/check-tables.ts";
import { PAGE_EVENTS } from "./feed.ts";
import { raiseFinding } from "./findings/raise.ts";
import { explainStalePosition, isCurrent, readPosition, type Stored } from "./position.ts";
import { readTermHistory } from "./projections/live-index.ts";
import { sparingAltered } from "./read-content.ts";
import { Review } from "./review.ts";

/** Between two steps the worker renews its lock, tells of its progress, and makes way for others. */
const LONGEST_STEP_MS = 3000;
const FINDINGS_AT_ONCE = 100;

/** Checks the log and writes the projections, one batch at a time. */
export class Worker {
  readonly #services: Services;
  readonly #projecting: Services;
  readonly #mutex = new Mutex();
  /** Dropped on any failure, since it has then run ahead of what is stored. */
  #state: { stored: Stored; readonly review: Review } | undefined;

  constructor(services: Services) {
    this.#services = services;
    this.#projecting = { ...services, log: sparingAltered(services.log) };
  }

  /** Takes a page, if the log has one, and more while it may go on. Returns how many events the projections then cover. */
  step(mayGoOn = () => false): Promise<number> {
    return this.#mutex.run(async () => {
      const held = this.#state;
      this.#state = undefined;
      const state = held && (await isCurrent(this.#services, held.stored)) ? held : await this.#resume();
      const ends = performance.now() + LONGEST_STEP_MS;
      const stored = await this.#takeBatches(state.stored, state.review, () => performance.now() < ends && mayGoOn());
      if (stored) this.#state = { stored, review: state.review };
      return (stored ?? state.stored).position.size;
    });
  }

  /** Call it near the head: during a rebuild, most of what is noticed turns up later in the log. */
  async raiseFindings(): Promise<void> {
    const { unraised = {} } = this.#state?.stored.position.watch ?? {};
    const findings = Object.values(unraised);
    if (findings.length === 0) return;
    const raised = (await readTermHistory(this.#services)).standing.values("findingId");
    for (let first = 0; first < findings.length; first += FINDINGS_AT_ONCE) {
      const raising = findings.slice(first, first + FINDINGS_AT_ONCE).map(async (finding) => {
        if (!raised.has(finding.id)) await raiseFinding(this.#services, finding);
        delete unraised[finding.id];
      });
      await Promise.all(raising);
    }
  }

  /** Lets go of the runs in memory, while another instance is the active worker. */
  rest(): void {
    this.#state = undefined;
  }

  async #resume() {
    const services = this.#services;
    const { log, logger } = services;
    const found = await readPosition(services);
    const cause = found ? "they were dropped" : await explainStalePosition(services);
    const stored = found ?? (await startAfresh(services));
    const { size, stateDigest } = stored.position;
    if (size === 0 && cause) {
      const message = `The projections are rebuilt from event 0, because ${cause}. Until then pages are not complete`;
      logger.info({ events: log.head.size }, message);
    }
    return { stored, review: await Review.resume(log, size, stateDigest, services.database.embedded) };
  }

  /** Works out each batch while the database commits the one before. Nothing, if the position was moved from under it. */
  async #takeBatches(from: Stored, review: Review, mayGoOn: () => boolean): Promise<Stored | undefined> {
    const services = this.#services;
    const { size } = services.log.head;
    let { position } = from;
    let committing: Promise<Stored | undefined> = Promise.resolve(from);
    try {
      // Less than a page of new events is left to gather.
      while (review.size < size || review.size + PAGE_EVENTS <= services.log.head.size) {
        const next = await nextBatch(this.#projecting, review, position, committing, mayGoOn);
        const stored = await committing;
        if (!stored) break;
        committing = commitBatch(services, stored, next);
        // Its failure is met further on.
        committing.catch(() => {});
        position = next.position;
        if (!mayGoOn()) break;
      }
    } catch (error) {
      await committing;
      throw error;
    }
    return committing;
  }
}

export const runningWorker = kept((services) => new Worker(services));
