import Papa from "papaparse";
import type { Json, JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Field, Source } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import { formatCount } from "../wording.ts";
import { readCell } from "./cell.ts";
import { plainCsv } from "./csv.ts";

const DELIMITERS = [",", ";", "\t", "|"];
export const MOST_TITLE_ROWS = 50;
const LONGEST_QUOTE = 60;
/** The parser is given this many at a time, so that a reader can stop or pause between them. */
const RECORDS_AT_ONCE = 2000;

export type Rows = readonly JsonObject[];

interface Header {
  readonly delimiter: string;
  readonly row: number;
  readonly names: readonly string[];
  readonly missing: readonly Field[];
}

/** A list's CSV file, with its header found. */
export interface Sheet {
  readonly source: Source;
  readonly csv: string;
  readonly header: Header;
  readonly columns: readonly { readonly field: Field; readonly at: number }[];
}

/** A row as it is written. It takes more than one line if a quoted cell does. Both counts start at 0. */
export interface WrittenRow {
  readonly row: number;
  readonly line: number;
  readonly lines: number;
  readonly cells: readonly string[];
}

const refusal = ({ name }: Source, cause: string) => new Refusal("invalid", `The list ${name} ${cause}.`);

export const listTooLarge = (what: string): Refusal =>
  new Refusal("limit", `${what} is larger than the limit listBytes, 64 MiB.`);

export function openSheet(source: Source, text: string): Sheet {
  const refuse = (cause: string) => refusal(source, cause);
  if (text.length > LIMITS.listBytes) throw listTooLarge(`The list ${source.name}`);
  const csv = plainCsv(text, refuse);
  const fields = [...source.fields.values()];
  const header = findHeader(csv, fields);
  if (header.missing.length > 0) {
    throw refuse(`has no header row with the column ${header.missing.map(({ path }) => `"${path}"`).join(" and ")}`);
  }
  const columns = fields.map((field) => ({ field, at: header.names.indexOf(columnName(field.path)) }));
  const twice = columns.find(({ field, at }) => header.names.lastIndexOf(columnName(field.path)) !== at);
  if (twice) throw refuse(`has two columns named "${twice.field.path}"`);
  return { source, csv, header, columns };
}

/** Without `fastMode: false` the parser splits all of a text that has no quotes, however few records are asked for. */
const parseRecords = (csv: string, delimiter: string, preview: number) =>
  Papa.parse<string[]>(csv, { delimiter, newline: "\n", preview, fastMode: false });

function countLines(cells: readonly string[]): number {
  let lines = 1;
  for (const cell of cells) if (cell.includes("\n")) lines += cell.split("\n").length - 1;
  return lines;
}

/** The rows below the header that have something in a declared column. The nth of them is the list's nth row. */
export function* listWrittenRows({ source, csv, header, columns }: Sheet): Generator<WrittenRow> {
  let [row, line, count] = [0, 0, 0];
  for (let rest = csv; rest !== ""; ) {
    const { data, errors, meta } = parseRecords(rest, header.delimiter, RECORDS_AT_ONCE);
    if (errors[0]) throw refusal(source, `has a quotation mark out of place in row ${row + (errors[0].row ?? 0) + 1}`);
    for (const cells of data) {
      const written = { row: row++, line, lines: countLines(cells), cells };
      line += written.lines;
      if (written.row <= header.row) continue;
      if (cells.length > header.names.length && !cells.slice(header.names.length).every(isEmpty)) {
        const hint = `quote a cell that holds "${header.delimiter}"`;
        throw refusal(source, `has more cells in row ${row} than in its header: ${hint}`);
      }
      if (columns.every(({ at }) => isEmpty(cells[at] ?? ""))) continue;
      if (++count > LIMITS.listRows) {
        throw new Refusal("limit", `The list ${source.name} has over ${formatCount(LIMITS.listRows)} rows (listRows).`);
      }
      yield written;
    }
    // The parser drops a byte-order mark at the start, and then counts from there.
    rest = meta.truncated ? rest.slice(meta.cursor + Number(rest.startsWith("\uFEFF"))) : "";
  }
}

/** Other columns are left out, and so is the field of an empty cell. */
export function readRow({ source, columns }: Sheet, { row, cells }: WrittenRow): JsonObject {
  const entries: [string, Json][] = [];
  for (const { field, at } of columns) {
    const written = cells[at]?.trim() ?? "";
    if (written === "") continue;
    const cell = readCell(field.type, written);
    if ("problem" in cell) {
      const quote = JSON.stringify(written.slice(0, LONGEST_QUOTE));
      throw refusal(source, `has a fault in row ${row + 1}, column "${field.path}": ${quote} ${cell.problem}`);
    }
    entries.push([field.path, cell.value]);
  }
  return Object.fromEntries(entries);
}

/** The rows of a list's CSV file, each read only when it is asked for. */
export function* readRows(source: Source, text: string): Generator<JsonObject> {
  const sheet = openSheet(source, text);
  for (const written of listWrittenRows(sheet)) yield readRow(sheet, written);
}

export const parseList = (source: Source, text: string): Rows => [...readRows(source, text)];

const isEmpty = (cell: string): boolean => cell.trim() === "";

export const columnName = (cell: string): string => cell.toLowerCase().replace(/[\s_-]/g, "");

/** The first row that names the most fields. The delimiter is the one under which it does, whatever stands above. */
function findHeader(csv: string, fields: readonly Field[]): Header {
  const stated = /^"?sep=(.)/i.exec(csv)?.[1];
  let best: Header = { delimiter: ",", row: 0, names: [], missing: fields };
  for (const delimiter of stated ? [stated] : DELIMITERS) {
    for (const [row, cells] of parseRecords(csv, delimiter, MOST_TITLE_ROWS).data.entries()) {
      const names = cells.map(columnName);
      const missing = fields.filter(({ path }) => !names.includes(columnName(path)));
      if (missing.length < best.missing.length) best = { delimiter, row, names, missing };
    }
    if (best.missing.length === 0) break;
  }
  return best;
}
