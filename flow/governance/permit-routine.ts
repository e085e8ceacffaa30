import type { RoutineEventType } from "../events/event.ts";
import { CONSOLE } from "../events/scalars.ts";
import { ROUTINE } from "../events/streams.ts";
import { Refusal } from "../refusal.ts";
import { type Permits, type Proposed, requireRole } from "./authority.ts";
import { REPORTING_ROLES, requireInOrder } from "./permit-compliance.ts";
import { purgeBefore, retentionToApply } from "./retention.ts";
import { isScheduled, listOpenEvents } from "./routine.ts";
import { findOpenReport, findRetry, findSchedule } from "./schedules.ts";
import { type Governance, requireSystem } from "./state.ts";

/** For a rule on what came earlier in the stream. A pack's lead-in and a dossier hold single events, which cannot show that. */
function requireInTurn({ routine }: Governance, isInTurn: boolean | undefined, message: string): void {
  if (routine.isWhole && !isInTurn) throw new Refusal("conflict", message);
}

function endReport(governance: Governance, { actor, body }: Proposed<"report.made" | "report.failed">): void {
  if (actor !== CONSOLE) throw new Refusal("forbidden", "Only the server makes reports.");
  const report = findOpenReport(governance, body.report);
  requireInTurn(governance, report && !report.ended, "No such report is waiting to be made.");
}

/** The governance stream has these events only from before the routine stream began. */
export function requireRoutineStream({ rules, routine }: Governance, { type, stream }: Proposed): void {
  const isRight = stream === ROUTINE ? rules.routineStream : routine.seq < 0 && type !== "routine.carried";
  if (!isRight) throw new Refusal("conflict", `A ${type} event does not belong in the ${stream} stream here.`);
}

export const ROUTINE_PERMITS: Permits<RoutineEventType> = {
  "retention.applied"(governance, { actor, time, body }) {
    if (actor !== CONSOLE) throw new Refusal("forbidden", "Only the server purges content.");
    if (
      body.months !== retentionToApply(governance, body.system, time) ||
      body.before > purgeBefore(time, body.months)
    ) {
      throw new Refusal("conflict", "This purge does not keep to the retention period in force.");
    }
  },

  "report.ordered"(governance, event) {
    requireRole(governance, event, REPORTING_ROLES);
    requireSystem(governance, event.body.system);
    requireInOrder(event.body);
    const { system, schedule, from, until } = event.body;
    if (schedule === undefined) return;
    if (event.actor !== CONSOLE) throw new Refusal("forbidden", "Only the server orders scheduled reports.");
    const inForce = findSchedule(governance, system);
    const notDue = "This report is not due.";
    if (inForce?.set.index !== schedule || until === null || until > event.time) throw new Refusal("conflict", notDue);
    const failed = findRetry(governance, system)?.ordered.body;
    const isRetry = failed?.from === from && failed.until === until;
    requireInTurn(governance, isRetry || from === (inForce.reached ?? from), notDue);
  },

  "report.announced"(governance, { actor, body }) {
    if (actor !== CONSOLE) throw new Refusal("forbidden", "Only the server announces reports.");
    const report = findOpenReport(governance, body.report);
    const isWaiting = report?.ended && isScheduled(report) && !report.announced;
    requireInTurn(governance, isWaiting, "No such report is waiting to be announced.");
  },

  "report.made": endReport,
  "report.failed": endReport,

  "routine.carried"(governance, { actor, body }) {
    if (actor !== CONSOLE) throw new Refusal("forbidden", "Only the server carries records forward.");
    const isAll = listOpenEvents(governance.routine).join() === body.open.join();
    requireInTurn(governance, isAll, "It does not carry forward exactly what is open.");
  },
};
