import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { complianceOf } from "../../../flow/governance/compliance.ts";
import type { Services } from "../../services.ts";
import { madeOf } from "./orders.ts";
import { removeSealed, reportsFolder, storedReports } from "./stored.ts";

/** Removes the files that no key opens: of reports that were erased or purged, and of attempts that were cut short. */
export async function removeUnusedFiles(services: Services): Promise<void> {
  const { folder, gate } = services;
  if (!existsSync(reportsFolder(folder))) return;
  const files = await readdir(reportsFolder(folder));
  const ended = [...complianceOf(gate.governance).reports.values()].filter((report) => report.ended);
  const stored = await storedReports(services, ended.flatMap(madeOf));
  for (const { ordered } of ended) {
    const unused = files.filter(
      (file) => file.startsWith(`${ordered.index}-`) && file !== stored.get(ordered.index)?.file,
    );
    for (const file of unused) await removeSealed(folder, { file });
  }
}
