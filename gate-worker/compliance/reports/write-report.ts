import type { OutgoingFile } from "../../../evidence/archive/write-zip.ts";
import { verifierPage } from "../../../evidence/browser/verifier-page.ts";
import { manifestSpan } from "../../../evidence/pack/manifest.ts";
import { FiguresFold } from "../../../evidence/report/figures/fold.ts";
import { NEWEST_FORMAT } from "../../../evidence/report/format.ts";
import { renderApart } from "../../../evidence/report/pdf/render-apart.ts";
import { type FullReport, type Making, REPORT_PATHS, type Report } from "../../../evidence/report/report.ts";
import { writeCsvFiles } from "../../../evidence/report/tables.ts";
import type { Event } from "../../../flow/events/event.ts";
import { Replay } from "../../../flow/replay/replay.ts";
import { VERSION } from "../../../sdk/version.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import { openAnchorer } from "../../integrity/index.ts";
import { pacedLog } from "../paced-log.ts";
import { preparePack } from "../packs/export-pack.ts";
import { checkLog } from "./check-log.ts";
import { compareWithLast } from "./compare.ts";
import type { Watch } from "./progress.ts";
import { type Quotation, quote } from "./quote.ts";
import { erasedSince, recoveriesIn } from "./since.ts";

/** Page one has room for no more, and one is enough to fail. */
const MAX_FAULTS = 3;

export const SOFTWARE = `Flowledger ${VERSION}`;

export interface Written extends Omit<Quotation, "words"> {
  readonly report: Report;
}

export async function* documentFiles(report: Report, signal?: AbortSignal): AsyncGenerator<OutgoingFile> {
  yield { path: REPORT_PATHS.pdf, chunks: [await renderApart(report, signal)] };
  // Stored as it is, since people's reasons could shrink enough to pass for a zip bomb.
  yield { path: REPORT_PATHS.json, chunks: [`${JSON.stringify(report, null, 1)}\n`], uncompressed: true };
}

function anchoredOf(reach: number, { extent: { first, last } }: FullReport["figures"]): Making["anchored"] {
  if (reach <= (first ?? 0)) return "none";
  return reach > (last ?? 0) ? "all" : "some";
}

export const readSubject = ({ body: { schedule: _, ...subject } }: Event<"report.ordered">) => subject;

/**
 * Checks the stored period, streams its pack, decides its events again as they pass, and adds the report that they give.
 * It adds what is wrong to `faults` as it goes, so that the caller has them even if it cannot finish.
 */
export async function writeReport(
  services: Services,
  ordered: Event<"report.ordered">,
  { faults, signal, progress }: Watch & { readonly faults: string[] },
  sink: WritableStream<Uint8Array>,
): Promise<Written> {
  const { gate, log, clock, isDemo } = services;
  const { actor } = ordered;
  const subject = readSubject(ordered);
  const anchorer = await openAnchorer(services);
  const asked = { system: subject.system, from: subject.from, until: subject.until, content: false };
  const pack = await preparePack({ ...services, log: pacedLog(log, signal) }, anchorer, actor, asked);
  if (pack.scope.kind !== "period") throw new Error("A report's pack is of a period.");
  const { checked, faults: found } = await checkLog(services, manifestSpan(pack.scope), { signal, progress });
  faults.push(...found);
  const replay = new Replay(gate.governance.policies);
  const figuresFold = new FiguresFold(subject);
  let written: Written | undefined;

  function fold(event: Event): void {
    const [divergence] = replay.step(event);
    if (divergence && faults.length < MAX_FAULTS)
      faults.push(`Event ${event.index} does not replay. ${divergence.detail}`);
    figuresFold.fold(event, replay.governance);
  }

  async function* files(): AsyncGenerator<OutgoingFile> {
    progress({ stage: "Laying out the document", done: 0, total: 1 });
    const figures = figuresFold.figures();
    const { words, ...quoted } = await quote(services, figures, ordered);
    const { anchored, witnessed } = anchorer.reach;
    const making: Making = {
      time: currentTime({ clock }),
      by: actor,
      software: SOFTWARE,
      fiction: isDemo,
      faults,
      checked,
      anchored: anchoredOf(Math.max(anchored, witnessed), figures),
      unanchoredFrom: pack.unanchoredFrom,
      since: erasedSince(gate.governance, subject.system, figures),
      recoveries: recoveriesIn(gate.governance, subject, figures),
    };
    const report: FullReport = { format: NEWEST_FORMAT.name, log: log.origin, subject, making, figures, words };
    if (ordered.body.schedule !== undefined) making.comparison = await compareWithLast(services, ordered, report);
    yield* documentFiles(report, signal);
    for (const [path, text] of writeCsvFiles(report)) yield { path, chunks: [text], uncompressed: true };
    yield { path: REPORT_PATHS.verifier, chunks: [await verifierPage()] };
    written = { report, ...quoted };
  }

  const counted = (done: number, total: number) => progress({ stage: "Counting events", done, total });
  await pack.write(sink, { attachment: { fold, files }, progress: counted });
  if (!written) throw new Error("The pack was written without its report.");
  return written;
}
