import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { Bitmap } from "../../worker/index.ts";
import { inquire } from "../queries/inquiry.ts";
import { createReader, type Reader } from "../queries/reader.ts";
import { rowsAt } from "../queries/rows/rows-at.ts";
import { drawSample, type Sampling } from "../queries/sample.ts";
import { select } from "../queries/selection.ts";
import type { Question, View } from "../queries/view.ts";
import { createEncoder, EXPORT_FORMATS, type ExportFormat } from "./formats.ts";

const PAGE_ROWS = 200;

export interface Export {
  readonly fileName: string;
  readonly contentType: string;
  readonly rows: number;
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
  { format, sample }: { readonly format: ExportFormat; readonly sample?: Sampling | undefined },
): Promise<Export> {
  if (!EXPORT_FORMATS.includes(format)) throw new Refusal("invalid", `An export is ${EXPORT_FORMATS.join(" or ")}.`);
  const inquiry = await inquire(services, reader);
  const { size } = inquiry.coverage;
  const { rows: selected, zone } = await select(inquiry, view, question);
  const chosen = sample ? Bitmap.of(drawSample(selected, sample)) : selected;
  const rows = chosen.count();
  const root = await services.log.rootAt(size);

  const { index: event } = await services.gate.record((recorder) => {
    // A grant or a key may have been revoked since the reader was made.
    createReader({ ...services, gate: recorder }, reader.id);
    const query = recorder.commit({
      query: question.query ?? "",
      ...(sample && { seed: sample.seed, sample: sample.size }),
    });
    return recorder.append("view.exported", reader.id, { view, query, format, timeZone: zone, rows, size, root });
  });

  const { contentType, heading, lines } = createEncoder(view, format, zone);
  let before = size;
  const text = new ReadableStream<string>({
    start: (controller) => controller.enqueue(heading),
    async pull(controller) {
      const indexes = chosen.descending(before, PAGE_ROWS);
      before = indexes.at(-1) ?? 0;
      if (indexes.length === 0) controller.close();
      else controller.enqueue(lines(await rowsAt(inquiry, view, indexes)));
    },
  });
  const body = text.pipeThrough(new TextEncoderStream());
  return { fileName: `flowledger-${view}-${event}.${format}`, contentType, rows, event, body };
}
