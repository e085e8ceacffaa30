import { DateTime } from "luxon";
import { isRefusal, Refusal } from "../../../../flow/refusal.ts";
import type { Services } from "../../../core/index.ts";
import { inquire } from "../../queries/inquiry.ts";
import type { Reader } from "../../queries/reader.ts";
import type { Coverage } from "../../queries/view.ts";
import { guessColumns } from "./columns.ts";
import { compare, type Entry, unrelatedTools } from "./compare.ts";
import { readStatement, type Statement } from "./lines.ts";
import { BOOKING_DAYS } from "./pair.ts";
import { type Days, paymentsIn } from "./payments.ts";
import type { Choices, Columns, Doubt } from "./request.ts";
import { parseSheet } from "./sheet.ts";

export interface Comparison extends Omit<Statement, "lines"> {
  readonly entries: readonly Entry[];
  /** Behind no line at all, so their calls are not missed on this statement. A query turns this off. */
  readonly toolsLeftOut: readonly string[];
  /** The days whose calls are expected on the statement. */
  readonly period: Days;
  /** Calls on or around those days that went ahead, and are hidden from the reader or erased. */
  readonly unreadable: number;
  readonly coverage: Coverage;
}

/** The file's columns, and exactly one of a comparison, a doubt and a refusal. */
export interface Reconciliation {
  readonly header: readonly string[];
  readonly firstRow: readonly string[];
  readonly columns: Columns;
  readonly comparison?: Comparison;
  readonly doubt?: Doubt;
  readonly refusal?: string;
}

export interface Upload {
  readonly text: string;
  readonly choices: Choices;
  readonly timeZone: string;
}

const shifted = (day: string | null, days: number) => day && DateTime.fromISO(day).plus({ days }).toISODate();

async function compareWithLedger(services: Services, reader: Reader, { lines, ...read }: Statement, upload: Upload) {
  const { from, to, query } = upload.choices;
  const days = lines.flatMap(({ day }) => day ?? []).sort();
  const period = { from: from ?? days[0] ?? null, to: to ?? days.at(-1) ?? null };
  if (period.from && period.to && period.from > period.to)
    throw new Refusal("invalid", "The period ends before it starts.");

  // A line is looked for around its own day, whatever period was chosen for the calls.
  const all = [...days, period.from ?? [], period.to ?? []].flat().sort();
  const searched = {
    from: period.from && shifted(all[0] ?? null, -BOOKING_DAYS.after),
    to: period.to && shifted(all.at(-1) ?? null, BOOKING_DAYS.before),
  };
  const inquiry = await inquire(services, reader);
  const { payments, unreadable } = await paymentsIn(inquiry, searched, query, upload.timeZone);
  const entries = compare(lines, payments, period);
  const toolsLeftOut = query ? [] : unrelatedTools(entries);
  return {
    ...read,
    entries: entries.filter(({ payment }) => !payment || !toolsLeftOut.includes(payment.tool)),
    toolsLeftOut,
    period,
    unreadable: unreadable.filter((tool) => !toolsLeftOut.includes(tool)).length,
    coverage: inquiry.coverage,
  };
}

/** Compares a bank statement with the calls that went ahead. Nothing of the file is kept. */
export async function reconcile(services: Services, reader: Reader, upload: Upload): Promise<Reconciliation> {
  const sheet = parseSheet(upload.text);
  const { header, rows } = sheet;
  const cells = rows.map((row) => row.cells);
  const columns = upload.choices.columns ?? guessColumns(header, cells);
  const file = { header, firstRow: cells[0] ?? [], columns };
  try {
    const statement = readStatement(sheet, columns, upload.choices);
    if ("about" in statement) return { ...file, doubt: statement };
    return { ...file, comparison: await compareWithLedger(services, reader, statement, upload) };
  } catch (error) {
    // With its columns, so that the reader can pick others.
    if (isRefusal(error)) return { ...file, refusal: error.message };
    throw error;
  }
}
