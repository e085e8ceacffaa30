import { setTimeout } from "node:timers/promises";
import { listCounts } from "../../../evidence/report/text/comparison.ts";
import { listGaps } from "../../../evidence/report/text/gaps.ts";
import { summariseIntegrity, summariseReport } from "../../../evidence/report/text/summary.ts";
import type { Event } from "../../../flow/events/event.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { complianceView } from "../../../flow/governance/compliance.ts";
import type { Json } from "../../../flow/json.ts";
import { isRefusal } from "../../../flow/refusal.ts";
import { isLedgerError } from "../../../ledger/format/error.ts";
import { Mutex } from "../../../ledger/mutex.ts";
import { damage } from "../../../ledger/verify/damage.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import { alone } from "../../worker/index.ts";
import { recordDamage } from "./check-log.ts";
import { findReport } from "./history.ts";
import { reportProgress, type Watch } from "./progress.ts";
import { removeSealed, writeSealed } from "./sealed-copy.ts";
import type { StoredReport } from "./stored.ts";
import { writeDamaged } from "./write-damaged.ts";
import { readSubject, writeReport } from "./write-report.ts";

type Ordered = Event<"report.ordered">;
type Ended = Event<"report.made" | "report.failed">;

/** One report at a time in a process, which bounds the memory that they take. */
const ONE_AT_A_TIME = new Mutex();

const WAIT_MS = 500;

const endingOf = async (services: Services, { index }: Ordered) => (await findReport(services, index))?.ended;

const PASSING = new Set(["unavailable", "queue-full", "closed"]);

async function seal(services: Services, ordered: Ordered, watch: Watch) {
  const { database, log, clock, isDemo } = services;
  const faults: string[] = [];
  const { size } = log.head;
  try {
    return await writeSealed(database, ordered.index, (sink) =>
      writeReport(services, ordered, { ...watch, faults }, sink),
    );
  } catch (error) {
    if (!isLedgerError(error) || (faults.length === 0 && error.code !== "tampered")) throw error;
    if (error.code === "tampered") await recordDamage(services, damage("edited", error.index, error.message), size);
    if (faults.length === 0) faults.push(error.message);
    const found = { time: currentTime({ clock }), by: ordered.actor, fiction: isDemo, faults };
    return writeSealed(database, ordered.index, (sink) => writeDamaged(log.origin, readSubject(ordered), found, sink));
  }
}

/** Gives nothing if a text that the report quotes was erased while it was being made. */
async function record({ gate, log }: Services, ordered: Ordered, sealed: Awaited<ReturnType<typeof seal>>) {
  const { copy, key, digest, bytes, result } = sealed;
  const { report, quotes, versions } = result;
  const { comparison } = report.making;
  const gaps = report.figures === null ? [] : listGaps(report).filter(({ text }) => text);
  const firstPage = {
    summary: summariseReport(report),
    integrity: summariseIntegrity(report),
    gaps,
    ...(comparison && { comparison }),
  };
  const counts = comparison && report.figures ? { counts: listCounts(report.figures) } : {};
  const stored: StoredReport = {
    copy,
    key,
    quotes: quotes.map(({ commitment }) => commitment),
    versions,
    firstPage,
    ...counts,
  };
  for (;;) {
    const erasures = complianceView(gate.governance).erasures.length;
    const left = await log.content(quotes);
    if (quotes.some(({ commitment }) => !left.has(commitment))) return undefined;
    const made = await gate.record(({ governance, append, commit }) => {
      if (complianceView(governance).erasures.length > erasures) return undefined;
      const body = { report: ordered.index, digest, bytes, verified: report.making.faults.length === 0 };
      return append("report.made", CONSOLE, { ...body, stored: commit(stored as unknown as Json) });
    });
    if (made) return made;
  }
}

async function make(services: Services, ordered: Ordered, watch: Watch): Promise<Ended> {
  const sealed = await seal(services, ordered, watch);
  const made = await record(services, ordered, sealed);
  if (made) return made;
  await removeSealed(services.database, sealed);
  return make(services, ordered, watch);
}

/** Ends in an event, unless it is aborted or the database is away: the order then waits for the next attempt. */
async function conclude(services: Services, ordered: Ordered, watch: Partial<Watch>): Promise<Ended> {
  const { gate, log, logger } = services;
  const endOf = () => endingOf(services, ordered);
  // Another instance may have made it a moment ago.
  await log.refresh();
  const progress: Watch["progress"] = (step) => {
    reportProgress(services).set(ordered.index, step);
    watch.progress?.(step);
  };
  try {
    return (await endOf()) ?? (await make(services, ordered, { signal: watch.signal, progress }));
  } catch (error) {
    if (watch.signal?.aborted || (isLedgerError(error) && PASSING.has(error.code))) throw error;
    if (!isRefusal(error)) logger.error({ err: error }, "A report could not be made");
    const detail = isRefusal(error)
      ? error.message
      : `It ended in an error${codeOf(error)}. The server's log has more.`;
    const body = { report: ordered.index, detail };
    return (await endOf()) ?? (await gate.record(({ append }) => append("report.failed", CONSOLE, body)));
  } finally {
    reportProgress(services).delete(ordered.index);
  }
}

/** Makes a report, or waits while another instance makes it or an earlier one. */
export function makeReport(services: Services, ordered: Ordered, watch: Partial<Watch> = {}): Promise<Ended> {
  return ONE_AT_A_TIME.run(async () => {
    for (;;) {
      const ended = await endingOf(services, ordered);
      if (ended) return ended;
      const didRun = await alone(services, "reports", () => conclude(services, ordered, watch));
      if (!didRun) await setTimeout(WAIT_MS, undefined, { signal: watch.signal });
    }
  });
}

const codeOf = (error: unknown): string => (error instanceof Error && "code" in error ? ` (${error.code})` : "");
