import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { inquire } from "../queries/inquiry.ts";
import { formatPin } from "../queries/pin.ts";
import { createReader, type Reader } from "../queries/reader.ts";
import { rowsAt } from "../queries/rows/rows-at.ts";
import { drawSample, type Sampling } from "../queries/sample.ts";
import { findQueryLevel } from "../queries/sealed-query.ts";
import { select } from "../queries/selection.ts";
import type { Question, View } from "../queries/view.ts";
import { describeView, requireSameRows } from "../queries/view-record.ts";
import { createEncoder, EXPORT_FORMATS, type ExportFormat } from "./formats.ts";

const PAGE_ROWS = 200;

interface ExportOrder {
  readonly format: ExportFormat;
  readonly sample?: Sampling | undefined;
  /** How many rows the view had on the screen. */
  readonly total?: number | undefined;
}

export interface Export {
  readonly fileName: string;
  readonly contentType: string;
  readonly rows: number;
  readonly at: string;
  /** The index of the event that records it. */
  readonly event: number;
  readonly body: ReadableStream<Uint8Array>;
}

/** Every row of a view, or of its sample, as the reader sees them. It is on record before its first byte is made. */
export async function exportView<V extends View>(
  services: Services,
  reader: Reader,
  view: V,
  question: Question,
  { format, sample, total }: ExportOrder,
): Promise<Export> {
  if (!EXPORT_FORMATS.includes(format)) throw new Refusal("invalid", `An export is ${EXPORT_FORMATS.join(" or ")}.`);
  const inquiry = await inquire(services, reader, question.at);
  const record = await describeView(services, reader, view, { ...question, at: formatPin(inquiry) });
  requireSameRows(record, total);
  const selection = await select(inquiry, view, question);
  const chosen = sample ? (await drawSample(selection, sample)).drawn : selection.rows;
  const rows = chosen.count();
  const { timeZone, size, root, at, from, until, scope } = record;
  const level = findQueryLevel(services, reader, record.query);

  const { index: event } = await services.gate.record((recorder) => {
    // A grant or a key may have been revoked since the reader was made.
    createReader({ ...services, gate: recorder }, reader.id);
    const drawn = sample && { seed: sample.seed, sample: sample.size, by: sample.by ?? "row" };
    const query = recorder.commit({
      query: record.query,
      at,
      from,
      until,
      scope: scope.map((part) => ({ ...part })),
      ...drawn,
    });
    const above = level !== "internal" && { level };
    return recorder.append("view.exported", reader.id, { view, query, format, timeZone, rows, size, root, ...above });
  });

  const { contentType, heading, lines } = createEncoder(view, format, { ...record, sample, event });
  let before = size;
  const text = new ReadableStream<string>({
    start: (controller) => controller.enqueue(heading),
    async pull(controller) {
      const isFirst = before === size;
      const indexes = chosen.descending(before, PAGE_ROWS);
      before = indexes.at(-1) ?? 0;
      if (indexes.length === 0) controller.close();
      else controller.enqueue(lines(await rowsAt(inquiry, view, indexes), isFirst));
    },
  });
  const body = text.pipeThrough(new TextEncoderStream());
  return { fileName: `flowledger-${view}-${event}.${format}`, contentType, rows, at, event, body };
}
