import { reportParts } from "../../../db/schema/reports.ts";
import { complianceView } from "../../../flow/governance/compliance.ts";
import type { Services } from "../../core/index.ts";
import { listMadeReports } from "./orders.ts";
import { removeSealed } from "./sealed-copy.ts";
import { storedReports } from "./stored.ts";

/** Removes the copies that no key opens: of reports that were erased or purged, and of attempts that were cut short. */
export async function removeUnusedCopies(services: Services): Promise<void> {
  const { database, gate } = services;
  const copies = await database.drizzle
    .selectDistinct({ report: reportParts.report, copy: reportParts.copy })
    .from(reportParts);
  const { reports } = complianceView(gate.governance);
  const ended = new Map([...reports].filter(([, report]) => report.ended));
  const stored = await storedReports(services, [...ended.values()].flatMap(listMadeReports));
  for (const { report, copy } of copies) {
    if (ended.has(report) && copy !== stored.get(report)?.copy) await removeSealed(database, { copy });
  }
}
