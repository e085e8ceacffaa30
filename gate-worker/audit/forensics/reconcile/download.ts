import { createHash } from "node:crypto";
import { Refusal } from "../../../../flow/refusal.ts";
import type { Services } from "../../../core/index.ts";
import { BYTE_ORDER_MARK, csvLines } from "../../api/formats.ts";
import { createReader, type Reader } from "../../queries/reader.ts";
import type { Entry } from "./compare.ts";
import { reconcile, type Upload } from "./reconcile.ts";

type Cell = string | number | null | undefined;

const sumIn = (one: { amount: string } | null) => one && Number(one.amount);

const COLUMNS: Record<string, (entry: Entry) => Cell> = {
  Status: ({ status }) => status,
  Note: ({ note }) => note,
  "Statement row": ({ line }) => line?.row,
  "Statement date": ({ line }) => line?.day,
  "Statement amount": ({ line }) => sumIn(line),
  "Statement currency": ({ line }) => line?.currency,
  "Statement account": ({ line }) => line?.account,
  "Statement reference": ({ line }) => line?.reference,
  "Statement purpose": ({ line }) => line?.purpose,
  "Call event": ({ payment }) => payment?.index,
  "Call date": ({ payment }) => payment?.day,
  "Call tool": ({ payment }) => payment?.tool,
  "Call amount": ({ payment }) => sumIn(payment),
  "Call currency": ({ payment }) => payment?.currency,
  "Call account": ({ payment }) => payment?.account,
  "Call reference": ({ payment }) => payment?.reference,
  "Blocked call event": ({ blocked }) => blocked,
};

/** Every row of a reconciliation as CSV. Like any export it is an event, which names the statement by its digest. */
export async function downloadReconciliation(services: Services, reader: Reader, upload: Upload) {
  const { comparison, doubt, refusal } = await reconcile(services, reader, upload);
  if (!comparison) throw new Refusal("invalid", doubt?.message ?? refusal ?? "There is nothing to download.");
  const { entries, setAside, toolsLeftOut, unreadable, coverage } = comparison;
  const { size } = coverage;
  const root = await services.log.rootAt(size);
  const statement = createHash("sha256").update(upload.text).digest("hex");
  const { index } = await services.gate.record((recorder) => {
    // A grant may have been revoked since the reader was made.
    createReader({ ...services, gate: recorder }, reader.id);
    const query = recorder.commit({ statement, ...upload.choices });
    const exported = { query, format: "csv", timeZone: upload.timeZone, rows: entries.length, size, root };
    return recorder.append("view.exported", reader.id, { view: "reconciliation", ...exported });
  });
  const rows = [
    Object.keys(COLUMNS),
    ...(unreadable > 0
      ? [["incomplete", `Calls that are hidden, erased or lost, and were not compared: ${unreadable}.`]]
      : []),
    ...entries.map((entry) => Object.values(COLUMNS).map((cellOf) => cellOf(entry) ?? null)),
    ...toolsLeftOut.map((tool) => ["set aside", `The calls of ${tool}, which is behind no line.`]),
    ...setAside.map(({ row, why, text }) => ["set aside", `${why}: ${text}`, row]),
  ];
  return { fileName: `flowledger-reconciliation-${index}.csv`, text: BYTE_ORDER_MARK + csvLines(rows) };
}
