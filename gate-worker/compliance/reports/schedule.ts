import { DateTime } from "luxon";
import { startDay } from "../../../evidence/pack/start-day.ts";
import { REPORT_INTERVALS, type ReportInterval } from "../../../flow/events/compliance.ts";
import { complianceView } from "../../../flow/governance/compliance.ts";
import type { ReportSchedule } from "../../../flow/governance/schedules.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { requireSeen } from "../../../flow/seen.ts";
import type { Services } from "../../core/index.ts";
import { chooseSystem } from "../../governance/index.ts";
import { parseReportPeriod } from "./orders.ts";

/** Time zones differ by up to 26 hours. A change of zone must not yield a report on the hours between two midnights. */
const ZONE_SLACK_HOURS = 27;

export interface ScheduleRequest {
  readonly system?: string | undefined;
  /** "month", "quarter" or "never". */
  readonly every: string;
  /** The schedule's own if it has one, and else UTC. */
  readonly timeZone?: string | undefined;
  readonly seen?: Parameters<typeof requireSeen>[0];
}

function parseInterval(typed: string): ReportInterval | null {
  const word = typed.trim().toLowerCase().replace(/ly$/, "");
  const every = word === "never" ? null : REPORT_INTERVALS.find((interval) => interval === word);
  if (every === undefined) throw new Refusal("invalid", `"${typed}" is no interval. Give month, quarter or never.`);
  return every;
}

export async function scheduleReports({ gate }: Services, actor: string, request: ScheduleRequest) {
  const every = parseInterval(request.every);
  return gate.record(({ governance, append }) => {
    const system = chooseSystem(governance, request.system);
    const inForce = complianceView(governance).schedules.get(system)?.set;
    requireSeen(request.seen, inForce?.index, "The schedule");
    const { timeZone } = parseReportPeriod({ timeZone: request.timeZone ?? inForce?.body.timeZone });
    return append("report.scheduled", actor, { system, every, timeZone });
  });
}

/** The start of the calendar month or quarter that comes `later` after the one that holds `time`. */
function findBoundary({ every, timeZone }: ReportSchedule["set"]["body"], time: DateTime, later: number): string {
  const { year, month } = time.setZone(timeZone);
  const unit = every ?? "month";
  const day = DateTime.utc(year, month)
    .startOf(unit)
    .plus({ [unit]: later });
  return startDay(day.toFormat("yyyy-MM-dd"), 0, timeZone);
}

/** The first is the month or quarter in which the schedule began. Each later one starts where the last ended. */
export function findNextPeriod({ set, began, reached }: ReportSchedule) {
  const from = reached ?? findBoundary(began.body, DateTime.fromISO(began.time), 0);
  const until = findBoundary(set.body, DateTime.fromISO(from).plus({ hours: ZONE_SLACK_HOURS }), 1);
  return { from, until, timeZone: set.body.timeZone };
}
