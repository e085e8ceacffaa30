import { describePeriod } from "../../../evidence/report/text/wording.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { REPORTING_ROLES } from "../../../flow/governance/permit-compliance.ts";
import { isScheduled, type OrderedReport } from "../../../flow/governance/routine.ts";
import { findOpenReport, findRetry, listSchedules } from "../../../flow/governance/schedules.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { counted } from "../../../flow/wording.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import { announce } from "../../notifications/index.ts";
import { makeFinding, raiseFinding } from "../../worker/index.ts";
import { listMadeReports, waitingReports } from "./orders.ts";
import { findNextPeriod } from "./schedule.ts";
import { storedReports } from "./stored.ts";

/** One for each system at a time, since each report is compared with the one before. */
function listDue(governance: Governance, time: string) {
  return listSchedules(governance).flatMap((schedule) => {
    const { system } = schedule.set.body;
    const retry = findRetry(governance, system);
    const next = findNextPeriod(schedule);
    if ((retry?.at ?? next.until) > time) return [];
    const { from, until, timeZone } = retry?.ordered.body ?? next;
    const isBusy = waitingReports(governance).some(({ body }) => body.system === system && body.schedule !== undefined);
    return isBusy ? [] : { system, from, until, timeZone, schedule: schedule.set.index };
  });
}

/** What is due follows from the log, and is decided again inside the write. So no period is ordered twice, unless its report failed. */
export async function orderDueReports(services: Services): Promise<void> {
  const { gate } = services;
  if (listDue(gate.governance, currentTime(services)).length === 0) return;
  await gate.record(({ governance, time, append }) => {
    for (const body of listDue(governance, time)) append("report.ordered", CONSOLE, body);
  });
}

async function tell(services: Services, report: OrderedReport, ended: NonNullable<OrderedReport["ended"]>) {
  const { index, body } = report.ordered;
  const { system } = body;
  const named = `The scheduled report on ${system} for ${describePeriod(body)}`;
  if (ended.type === "report.failed" || !ended.body.verified) {
    const retry = findRetry(services.gate.governance, system);
    const advice =
      retry?.ordered.index === index
        ? `It is tried again after ${counted(retry.hours, "hour")}.`
        : "Order it again on the reports page.";
    const [severity, detail] =
      ended.type === "report.failed"
        ? (["warning", `${named} could not be made. ${advice} ${ended.body.detail}`] as const)
        : (["critical", `${named} says that the log failed verification.`] as const);
    const events = [index, ended.index];
    return void (await raiseFinding(
      services,
      makeFinding(index, { rule: "report-failed", severity, system, events, detail }),
    ));
  }
  const page = (await storedReports(services, listMadeReports(report))).get(index)?.firstPage;
  await announce(services, {
    type: "report.made",
    key: `report ${index}`,
    sentence: [`${named} is ready.`, ...(page ? [`${page.integrity.title}.`, ...(page.comparison ?? [])] : [])].join(
      " ",
    ),
    path: `/reports/${index}`,
    system,
    to: { roles: REPORTING_ROLES },
    data: { report: index, digest: ended.body.digest },
  });
}

/** Announcing and raising a finding are safe to repeat, so a crash before the record loses and doubles nothing. */
export async function announceEndedReports(services: Services): Promise<void> {
  const { gate } = services;
  for (const report of gate.governance.routine.reports) {
    const { ordered, ended, announced } = report;
    if (!ended || announced || !isScheduled(report)) continue;
    await tell(services, report, ended);
    await gate.record(({ governance, append }) => {
      const open = findOpenReport(governance, ordered.index);
      if (!open || open.announced) return;
      append("report.announced", CONSOLE, { report: ordered.index });
    });
  }
}
