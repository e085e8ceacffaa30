import { resolve } from "node:path";
import type { Command } from "commander";
import { describePeriod } from "../../evidence/report/text/wording.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Progress } from "../../gate-worker/compliance/index.ts";
import {
  downloadReport,
  makeReport,
  orderReport,
  parseReportPeriod,
  type ReportRequest,
  storedReports,
  writeDamaged,
} from "../../gate-worker/compliance/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { isLedgerError } from "../../ledger/format/error.ts";
import { keyFolderPath } from "../../ledger/key-folder.ts";
import { readKeys } from "../../ledger/keys.ts";
import { verifyLog } from "../../ledger/verify.ts";
import { folderTask, type Holder } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { writeWhole } from "../evidence/write-whole.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { keepHeapFrugal } from "../frugal-heap.ts";
import type { Terminal } from "../terminal.ts";

interface ReportFlags extends ReportRequest {
  readonly out: string;
  readonly json?: boolean;
}

async function reportOn(services: Services, flags: ReportFlags, terminal: Terminal): Promise<ExitStatus> {
  const progress = ({ stage, done, total }: Progress) => terminal.progress(stage, done, total);
  const { ordered, made } = await writeWhole(flags.out, async (sink) => {
    const order = await orderReport(services, CONSOLE, flags);
    const ended = await makeReport(services, order, { progress });
    if (ended.type === "report.failed")
      throw new Refusal("conflict", `The report could not be made. ${ended.body.detail}`);
    const download = await downloadReport(services, CONSOLE, order.index);
    const writer = sink.getWriter();
    for await (const chunk of download.chunks) await writer.write(chunk);
    await writer.close();
    return download;
  });
  const { report, digest, verified } = made.body;
  const firstPage = (await storedReports(services, [made])).get(report)?.firstPage;
  if (flags.json)
    terminal.print(JSON.stringify({ out: flags.out, report, event: made.index, digest, verified, ...firstPage }));
  else {
    const { system, timeZone } = ordered.body;
    terminal.print(`Wrote ${flags.out}: ${system}, ${describePeriod(ordered.body)} (${timeZone}).`);
    if (firstPage)
      terminal.print(`\n${firstPage.integrity.title}. ${firstPage.integrity.text}\n\n${firstPage.summary}\n`);
    for (const { name, text } of firstPage?.gaps ?? []) terminal.print(`${name}: ${text}`);
    terminal.print(`\nIts SHA-256 is in event ${made.index}: ${digest}`);
  }
  return verified ? EXIT.done : EXIT.refused;
}

/** A log that is too damaged to be opened or written to still gets a report, which says so and is not recorded. */
async function reportDamage({ folder, database }: Holder, flags: ReportFlags, terminal: Terminal, error: unknown) {
  const keys = readKeys(keyFolderPath(folder));
  const verification = await verifyLog({ database, keys, folder });
  if (verification.ok) throw error;
  const subject = { system: flags.system ?? "(no system named)", ...parseReportPeriod(flags) };
  const found = { time: new Date().toISOString(), by: CONSOLE, fiction: false, faults: [verification.message] };
  await writeWhole(flags.out, (sink) => writeDamaged(keys.origin, subject, found, sink));
  const said = `The log FAILED verification. ${verification.message} Wrote ${flags.out}, which says so and has no figures.`;
  terminal.print(flags.json ? JSON.stringify({ out: flags.out, verified: false, faults: found.faults }) : said);
  return EXIT.refused;
}

const report = folderTask("report", async (holder, flags: ReportFlags, terminal) => {
  try {
    return await holder.withServices((services) => reportOn(services, flags, terminal));
  } catch (error) {
    if (!isLedgerError(error)) throw error;
    return reportDamage(holder, flags, terminal, error);
  }
});

export function register(program: Command): void {
  program
    .command("report")
    .description("evidence for Article 12 of the EU AI Act: a zip with a PDF, tables, the events and their verifier")
    .requiredOption("--out <file>")
    .option("--system <name>")
    .option("--from <day>", "the first day, as YYYY-MM-DD")
    .option("--to <day>", "the last day, which is included")
    .option("--time-zone <name>", "of those days, and of the report", "UTC")
    .option("--json")
    .addOption(dataOption())
    .action((flags: DataOptions & ReportFlags) => {
      parseReportPeriod(flags);
      keepHeapFrugal();
      return report(flags, { ...flags, out: resolve(flags.out) });
    });
}
