import { writeZip } from "../../../evidence/archive/write-zip.ts";
import type { ReportScope } from "../../../evidence/report/figures/section.ts";
import { NEWEST_FORMAT } from "../../../evidence/report/format.ts";
import { type Making, NO_WORDS, type Report } from "../../../evidence/report/report.ts";
import { documentFiles, SOFTWARE, type Written } from "./write-report.ts";

/** For a log whose events cannot be read: a report that says so, with no figures and no pack. It needs no open log. */
export async function writeDamaged(
  log: string,
  subject: ReportScope,
  found: Pick<Making, "time" | "by" | "fiction" | "faults">,
  sink: WritableStream<Uint8Array>,
): Promise<Written> {
  const making: Making = { ...found, software: SOFTWARE, anchored: "none", since: [], recoveries: [] };
  const report: Report = { format: NEWEST_FORMAT.name, log, subject, making, figures: null, words: NO_WORDS };
  await writeZip(documentFiles(report), sink);
  return { report, quotes: [], versions: [] };
}
