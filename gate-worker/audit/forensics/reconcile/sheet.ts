import Papa from "papaparse";
import { plainCsv } from "../../../../flow/content/csv.ts";
import { LIMITS } from "../../../../flow/limits.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import { kindsNamedIn } from "./columns.ts";
import { isDay } from "./days.ts";
import { looksLikeSum } from "./sums.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const MOST_TITLE_ROWS = 50;
const MOST_COLUMNS = 200;
const MOST_LINES = 20_000;

export interface SheetRow {
  /** As a spreadsheet numbers it. */
  readonly row: number;
  readonly cells: readonly string[];
}

/** A CSV file without its title and its empty rows. */
export interface Sheet {
  readonly header: readonly string[];
  readonly rows: readonly SheetRow[];
}

/** Banks write `="0042"` to keep a spreadsheet from making a number of it. */
const cleaned = (cell: string) => cell.trim().replace(/^="(.*)"$/, "$1");
const filled = (cells: readonly string[]) => cells.filter((cell) => cell !== "");
const isData = (cells: readonly string[]) => cells.some((cell) => isDay(cell) || looksLikeSum(cell));

/** The row that names most kinds of column. Where none does, the table starts at the first of the widest rows. */
function findTable(csv: string) {
  const stated = /^"?sep=(.)/i.exec(csv)?.[1];
  let best = { delimiter: ",", start: 0, hasHeader: false, kinds: 0, width: 0 };
  for (const delimiter of stated ? [stated] : DELIMITERS) {
    const { data } = Papa.parse<string[]>(csv, { delimiter, newline: "\n", preview: MOST_TITLE_ROWS });
    for (const [start, written] of data.entries()) {
      const cells = filled(written.slice(0, MOST_COLUMNS).map(cleaned));
      const hasHeader = !isData(cells);
      const kinds = hasHeader && cells.length > 1 ? kindsNamedIn(cells) : 0;
      const isBetter = kinds > best.kinds || (kinds === best.kinds && cells.length > best.width);
      if (isBetter) best = { delimiter, start, hasHeader, kinds, width: cells.length };
    }
  }
  return best;
}

export function parseSheet(text: string): Sheet {
  const refuse = (cause: string) => new Refusal("invalid", `The statement ${cause}.`);
  if (text.length > LIMITS.valueBytes)
    throw new Refusal("limit", "The statement is larger than 4 MiB. Split it by month.");
  if (text.includes("\0")) throw refuse("is not a CSV file in UTF-8: save it as CSV UTF-8");
  const csv = plainCsv(text, refuse);
  const { delimiter, start, hasHeader, width } = findTable(csv);
  if (width < 2) throw refuse("has no table: no row has two cells between commas, semicolons or tabs");

  const { data, errors } = Papa.parse<string[]>(csv, { delimiter, newline: "\n", transform: cleaned });
  if (errors[0]) throw refuse(`has a quotation mark out of place in row ${(errors[0].row ?? 0) + 1}`);
  const top = data[start] ?? [];
  if (top.length > MOST_COLUMNS) throw new Refusal("limit", `The statement has more than ${MOST_COLUMNS} columns.`);
  const isLine = ({ row, cells }: SheetRow) =>
    row > start &&
    filled(cells).length > 0 &&
    !(hasHeader && cells.every((cell, place) => cell === (top[place] ?? "")));
  // Without a header, narrower rows above the widest one may be lines too.
  const rows = data
    .map((cells, place) => ({ row: place + 1, cells }))
    .filter((row) => isLine(row) || (!hasHeader && row.cells.length === top.length && isData(row.cells)));
  if (rows.length === 0) throw refuse("has a header and no lines");
  if (rows.length > MOST_LINES)
    throw new Refusal("limit", "The statement has more than 20,000 lines. Split it by month.");
  const overlong = rows.find(({ cells }) => filled(cells.slice(top.length)).length > 0);
  if (overlong)
    throw refuse(`has more cells in row ${overlong.row} than in its header: quote a cell that holds "${delimiter}"`);
  return { header: top.map((name, place) => (hasHeader && name) || `Column ${place + 1}`), rows };
}
