import { setTimeout } from "node:timers/promises";
import { isLedgerError } from "../../ledger/format/error.ts";
import type { Services, Stop } from "../core/index.ts";
import { Patrol } from "./checks/patrol.ts";
import { findingOfFault } from "./fault.ts";
import { raiseFinding } from "./findings/raise.ts";
import { Lead } from "./lead.ts";
import { Progress } from "./progress.ts";
import { runningWorker } from "./worker.ts";

/** Events gather for this long, so that a busy gate does not cause a commit of projections for each. */
const GATHER_MS = 40;
/** How soon it notices other instances' events, a lock that is free, or projections that were dropped. */
const POLL_MS = 250;
const RETRY_MS = 2000;
/** Beside a busy gate the worker keeps a tenth of the time. A lower priority does not reach its work in Postgres. */
const REST_PER_WORK = 9;
const LONGEST_REST_MS = 5000;

/** Runs the worker in the background. */
export function follow(services: Services): Stop {
  const { log, logger, database, isGateBusy } = services;
  const worker = runningWorker(services);
  const lead = new Lead(database);
  const patrol = new Patrol(services);
  const progress = new Progress(logger);
  const stopping = new AbortController();
  const pause = (ms: number) => setTimeout(ms, undefined, { signal: stopping.signal }).catch(() => {});
  const mayGoOn = () => !database.embedded && !isGateBusy() && !stopping.signal.aborted;
  let covered = 0;

  async function giveWay(workedMs: number): Promise<void> {
    const until = performance.now() + Math.min(REST_PER_WORK * workedMs, LONGEST_REST_MS);
    while (isGateBusy() && performance.now() < until && !stopping.signal.aborted) await pause(GATHER_MS);
  }

  async function round(): Promise<void> {
    let size: number | undefined;
    do {
      // Before each step, or the lock would lapse during a long rebuild.
      if (!(await lead.take())) {
        covered = Number.POSITIVE_INFINITY;
        return worker.rest();
      }
      size ??= (database.embedded ? log.head : await log.refresh()).size;
      const [started, head] = [performance.now(), log.head.size];
      covered = await worker.step(mayGoOn);
      progress.note(covered, log.head.size);
      await giveWay(performance.now() - started);
      // Between two steps, where the tables stand still.
      if (covered >= size && patrol.isDue) await patrol.step();
      // With the embedded database the gate shares this thread, and gets at least half of it while it is writing.
      if (database.embedded && log.head.size > head && covered < size) await pause(performance.now() - started);
    } while (covered < size && !stopping.signal.aborted);
    if (covered >= size) await worker.raiseFindings();
  }

  /** The worker goes no further than an altered leaf, and says so on the record. */
  async function report(error: unknown): Promise<void> {
    logger.error({ err: error }, "The worker failed, and will try again");
    if (isLedgerError(error, "tampered")) {
      const fault = { rule: "ledger-damaged", index: error.index ?? covered, detail: error.message } as const;
      await raiseFinding(services, findingOfFault(fault, log.head.size)).catch(() => {});
    }
    await pause(RETRY_MS);
  }

  async function run(): Promise<void> {
    while (!stopping.signal.aborted) {
      await round().catch(report);
      const due = performance.now() + POLL_MS;
      do await pause(GATHER_MS);
      while (log.head.size <= covered && performance.now() < due && !stopping.signal.aborted);
    }
    await lead.resign();
  }

  const running = run();
  return () => {
    stopping.abort();
    return running;
  };
}
