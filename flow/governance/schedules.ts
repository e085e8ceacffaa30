import { complianceView, type Schedule } from "./compliance.ts";
import { isScheduled, type OrderedReport } from "./routine.ts";
import type { Governance } from "./state.ts";

const RETRY_AFTER_HOURS = [1, 24];

export interface ReportSchedule extends Schedule {
  /** Where the period of the last report that it ordered ends. */
  readonly reached: string | undefined;
  /** The reports on that period, oldest first. */
  readonly attempts: readonly OrderedReport[];
}

/** A system's schedule in force, with how far it has come. */
export function findSchedule(governance: Governance, system: string): ReportSchedule | undefined {
  const schedule = complianceView(governance).schedules.get(system);
  if (!schedule) return undefined;
  const own = governance.routine.reports
    .filter(isScheduled)
    .filter(({ ordered }) => ordered.body.system === system && ordered.index > schedule.began.index);
  const reached = own.at(-1)?.ordered.body.until ?? undefined;
  return { ...schedule, reached, attempts: own.filter(({ ordered }) => ordered.body.until === reached) };
}

export const listSchedules = (governance: Governance): ReportSchedule[] =>
  [...complianceView(governance).schedules.keys()].flatMap((system) => findSchedule(governance, system) ?? []);

/** The last scheduled report of a system, if it could not be made and will be tried again, and when. */
export function findRetry(governance: Governance, system: string) {
  const attempts = findSchedule(governance, system)?.attempts ?? [];
  const [last, hours] = [attempts.at(-1), RETRY_AFTER_HOURS[attempts.length - 1]];
  if (last?.ended?.type !== "report.failed" || hours === undefined) return undefined;
  return { ordered: last.ordered, hours, at: new Date(Date.parse(last.ended.time) + hours * 3_600_000).toISOString() };
}

/** Nothing for a report that no permit depends on any more. */
export const findOpenReport = ({ routine }: Governance, report: number): OrderedReport | undefined =>
  routine.reports.find(({ ordered }) => ordered.index === report);
