import { reportParts } from "../../../db/schema/reports.ts";
import type { OrderedReport } from "../../../flow/governance/routine.ts";
import type { Services } from "../../core/index.ts";
import { walkReports } from "./history.ts";
import { listMadeReports } from "./orders.ts";
import { removeSealed } from "./sealed-copy.ts";
import { storedReports } from "./stored.ts";

/** Removes the copies that no key opens: of reports that were erased or purged, and of attempts that were cut short. */
export async function removeUnusedCopies(services: Services): Promise<void> {
  const { database } = services;
  const copies = await database.drizzle
    .selectDistinct({ report: reportParts.report, copy: reportParts.copy })
    .from(reportParts);
  const oldest = copies.reduce((least, { report }) => Math.min(least, report), Number.POSITIVE_INFINITY);
  const ended = new Map<number, OrderedReport>();
  for await (const report of walkReports(services, oldest)) if (report.ended) ended.set(report.ordered.index, report);
  const stored = await storedReports(services, [...ended.values()].flatMap(listMadeReports));
  for (const { report, copy } of copies) {
    if (ended.has(report) && copy !== stored.get(report)?.copy) await removeSealed(database, { copy });
  }
}
