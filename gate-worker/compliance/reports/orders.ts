import { type PeriodInput, parsePeriod } from "../../../evidence/pack/period.ts";
import type { Event } from "../../../flow/events/event.ts";
import { requireRole } from "../../../flow/governance/authority.ts";
import { REPORTING_ROLES } from "../../../flow/governance/permit-compliance.ts";
import type { OrderedReport } from "../../../flow/governance/routine.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import { chooseSystem } from "../../governance/index.ts";
import { findReport } from "./history.ts";
import { openStored } from "./stored.ts";

const MAX_WAITING = 20;

export interface ReportRequest extends PeriodInput {
  readonly system?: string | undefined;
}

export const waitingReports = (governance: Governance): Event<"report.ordered">[] =>
  governance.routine.reports.flatMap(({ ordered, ended }) => (ended ? [] : ordered));

export const listMadeReports = ({ ended }: OrderedReport): Event<"report.made">[] =>
  ended?.type === "report.made" ? [ended] : [];

export function parseReportPeriod(request: PeriodInput) {
  const period = parsePeriod(request);
  const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: request.timeZone ?? "UTC" }).resolvedOptions();
  return { ...period, timeZone };
}

/** The order is an event, so whichever server runs next makes the report if this one does not. */
export async function orderReport({ gate }: Services, actor: string, request: ReportRequest) {
  const period = parseReportPeriod(request);
  return gate.record(({ governance, append }) => {
    if (waitingReports(governance).length >= MAX_WAITING) {
      throw new Refusal("limit", `${MAX_WAITING} reports are waiting to be made already.`);
    }
    return append("report.ordered", actor, { system: chooseSystem(governance, request.system), ...period });
  });
}

/** Recorded before its first byte is sent. */
export async function downloadReport(services: Services, actor: string, report: number) {
  const { gate, clock } = services;
  requireRole(gate.governance, { actor, time: currentTime({ clock }) }, REPORTING_ROLES);
  const found = await findReport(services, report);
  const [made] = found ? listMadeReports(found) : [];
  if (!found || !made) throw new Refusal("not-found", `There is no finished report ${report}.`);
  const chunks = await openStored(services, made);
  await gate.record(({ governance, time, append }) => {
    requireRole(governance, { actor, time }, REPORTING_ROLES);
    return append("report.downloaded", actor, { report });
  });
  return { ordered: found.ordered, made, chunks };
}
