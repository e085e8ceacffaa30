import type { Event } from "../../flow/events/event.ts";
import { runOfStream } from "../../flow/events/streams.ts";
import type { Family } from "../../flow/run/state.ts";
import { trustInjectionOf } from "../../flow/trust-injections.ts";
import { Mutex } from "../../ledger/mutex.ts";
import { raiseFinding } from "../findings/raise.ts";
import { notice, watchEvent } from "../findings/watch.ts";
import { kept } from "../projections/kept.ts";
import { liveIndex } from "../projections/live-index.ts";
import { placesOf } from "../projections/places.ts";
import type { Batch, Seen } from "../projections/projection.ts";
import { PROJECTIONS } from "../projections/projections.ts";
import type { Services } from "../services.ts";
import { findingOfFault } from "./fault.ts";
import { dropProjections, isCurrent, movePosition, readPosition, type Stored } from "./position.ts";
import { sparingAltered } from "./read-content.ts";
import { Review } from "./review.ts";

/** Few enough that one commit holds the embedded database for some milliseconds only. */
const BATCH_EVENTS = 512;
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

  /** Takes the next batch, if the log has one, and returns how many events the projections now cover. */
  step(): Promise<number> {
    return this.#mutex.run(async () => {
      const held = this.#state;
      this.#state = undefined;
      const state = held && (await isCurrent(this.#services, held.stored)) ? held : await this.#resume();
      const { size } = state.stored.position;
      const stored =
        size < this.#services.log.head.size ? await this.#takeBatch(state.stored, state.review) : state.stored;
      if (stored) this.#state = { stored, review: state.review };
      return stored?.position.size ?? size;
    });
  }

  /** Call it near the head: during a rebuild, most of what is noticed turns up later in the log. */
  async raiseFindings(): Promise<void> {
    const { unraised = {} } = this.#state?.stored.position.watch ?? {};
    const findings = Object.values(unraised);
    if (findings.length === 0) return;
    const raised = (await liveIndex(this.#services)).index.values("findingId");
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
    const stored = (await readPosition(this.#services)) ?? (await dropProjections(this.#services));
    const { size, stateDigest } = stored.position;
    return { stored, review: await Review.resume(this.#services.log, size, stateDigest) };
  }

  async #takeBatch(from: Stored, review: Review): Promise<Stored | undefined> {
    const services = this.#services;
    const { size: first, watch } = from.position;
    const { governance } = review;
    const folded: Seen[] = [];
    const observe = (event: Event, family: Family | undefined) => {
      const run = family?.runs.get(runOfStream(event.stream) ?? "");
      const systems = run ? [run.opened.body.system] : [];
      const seen = { event, systems, family, run, injection: trustInjectionOf(governance, event) };
      folded.push(seen);
      watchEvent(watch, governance, seen);
    };
    const faults = await review.advance(Math.min(first + BATCH_EVENTS, services.log.head.size), observe);
    const { size, digest: stateDigest } = review;

    const outsideRuns = folded.filter(({ run }) => !run).map(({ event }) => event);
    const placeOf = await placesOf(services, outsideRuns);
    const seen = folded.map((one) => (one.run ? one : { ...one, systems: placeOf(one.event).systems }));
    const systemAt = new Map(seen.map(({ event, run }) => [event.index, run?.opened.body.system]));
    notice(
      watch,
      faults.map((fault) => findingOfFault(fault, size, systemAt.get(fault.index))),
    );

    const batch: Batch = { first, until: size, seen, governance };
    const writes = await Promise.all(PROJECTIONS.map((projection) => projection.prepare(batch, this.#projecting)));
    const root = await services.log.rootAt(size);
    const position = { ...from.position, size, root, stateDigest, faults: from.position.faults + faults.length };
    return services.database.sql.begin(async (sql) => {
      // A commit that a crash loses is simply made again, so it need not wait for the disk.
      const [, stored] = await Promise.all([
        sql`set local synchronous_commit = off`,
        movePosition(services, sql, from, position),
      ]);
      if (stored) await Promise.all(writes.map((write) => write(sql)));
      return stored;
    });
  }
}

export const workerOf = kept("worker", (services) => new Worker(services));
