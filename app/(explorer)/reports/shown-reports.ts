import { isContentLost } from "../../../flow/governance/recovery.ts";
import type { OrderedReport } from "../../../flow/governance/routine.ts";
import { listMadeReports, reportProgress, storedReports } from "../../../gate-worker/compliance/index.ts";
import type { Services } from "../../../gate-worker/core/index.ts";

/** Without the keys of their files, which never leave the server. */
export async function shownReports(services: Services, reports: readonly OrderedReport[]) {
  const asTheyAre = reports.map((report) => ({
    ...report,
    progress: reportProgress(services).get(report.ordered.index),
  }));
  const stored = await storedReports(services, asTheyAre.flatMap(listMadeReports));
  return asTheyAre.map((report) => {
    const firstPage = stored.get(report.ordered.index)?.firstPage;
    const isLost = isContentLost(services.gate.governance, report.ended?.index ?? -1);
    return { ...report, firstPage, isStored: firstPage !== undefined, isLost };
  });
}
