import type { FullReport } from "../../../evidence/report/report.ts";
import { compareReports } from "../../../evidence/report/text/comparison.ts";
import { listGaps } from "../../../evidence/report/text/gaps.ts";
import { describePeriod } from "../../../evidence/report/text/wording.ts";
import type { Event } from "../../../flow/events/event.ts";
import type { Services } from "../../core/index.ts";
import { listMadeReports } from "./orders.ts";
import { storedReports } from "./stored.ts";

/** What changed since the system's last scheduled report that was made. */
export async function compareWithLast(
  services: Services,
  { index, body }: Event<"report.ordered">,
  report: FullReport,
) {
  const gaps = listGaps(report).filter(({ text }) => text);
  const last = services.gate.governance.routine.reports.findLast(
    ({ ordered, ended }) =>
      ordered.index < index &&
      ordered.body.schedule !== undefined &&
      ordered.body.system === body.system &&
      ended?.type === "report.made",
  );
  if (!last) return compareReports(report.figures, gaps, undefined);
  const stored = (await storedReports(services, listMadeReports(last))).get(last.ordered.index);
  return compareReports(report.figures, gaps, {
    report: last.ordered.index,
    period: describePeriod(last.ordered.body),
    found: stored?.counts && { counts: stored.counts, gaps: stored.firstPage.gaps },
  });
}
