import Papa from "papaparse";
import type { Json, JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Field, Source } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import { readCell } from "./cell.ts";
import { plainCsv } from "./csv.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const MOST_TITLE_ROWS = 50;
const LONGEST_QUOTE = 60;

interface Header {
  readonly delimiter: string;
  readonly row: number;
  readonly names: readonly string[];
  readonly missing: readonly Field[];
}

/** The rows of a list's CSV file. Other columns are left out, and so is the field of an empty cell. */
export function parseList(source: Source, text: string): readonly JsonObject[] {
  const refuse = (cause: string) => new Refusal("invalid", `The list ${source.name} ${cause}.`);
  if (text.length > LIMITS.valueBytes) throw refuse("is larger than the limit valueBytes, 4 MiB");
  const csv = plainCsv(text, refuse);
  const fields = [...source.fields.values()];
  const header = findHeader(csv, fields);
  if (header.missing.length > 0) {
    throw refuse(`has no header row with the column ${header.missing.map(({ path }) => `"${path}"`).join(" and ")}`);
  }
  const columns = fields.map((field) => ({ field, at: header.names.indexOf(columnName(field.path)) }));
  const twice = columns.find(({ field, at }) => header.names.lastIndexOf(columnName(field.path)) !== at);
  if (twice) throw refuse(`has two columns named "${twice.field.path}"`);

  const { data, errors } = Papa.parse<string[]>(csv, { delimiter: header.delimiter, newline: "\n" });
  if (errors[0]) throw refuse(`has a quotation mark out of place in row ${(errors[0].row ?? 0) + 1}`);
  return data.flatMap((cells, row) => {
    if (row <= header.row || cells.every(isEmpty)) return [];
    if (!cells.slice(header.names.length).every(isEmpty)) {
      throw refuse(
        `has more cells in row ${row + 1} than in its header: quote a cell that holds "${header.delimiter}"`,
      );
    }
    const entries: [string, Json][] = [];
    for (const { field, at } of columns) {
      const written = cells[at]?.trim() ?? "";
      if (written === "") continue;
      const cell = readCell(field.type, written);
      if ("problem" in cell) {
        const quote = JSON.stringify(written.slice(0, LONGEST_QUOTE));
        throw refuse(`has a fault in row ${row + 1}, column "${field.path}": ${quote} ${cell.problem}`);
      }
      entries.push([field.path, cell.value]);
    }
    return entries.length === 0 ? [] : [Object.fromEntries(entries)];
  });
}

const isEmpty = (cell: string): boolean => cell.trim() === "";

const columnName = (cell: string): string => cell.toLowerCase().replace(/[\s_-]/g, "");

/** The first row that names the most fields. The delimiter is the one under which it does, whatever stands above. */
function findHeader(csv: string, fields: readonly Field[]): Header {
  const stated = /^"?sep=(.)/i.exec(csv)?.[1];
  let best: Header = { delimiter: ",", row: 0, names: [], missing: fields };
  for (const delimiter of stated ? [stated] : DELIMITERS) {
    const { data } = Papa.parse<string[]>(csv, { delimiter, newline: "\n", preview: MOST_TITLE_ROWS });
    for (const [row, cells] of data.entries()) {
      const names = cells.map(columnName);
      const missing = fields.filter(({ path }) => !names.includes(columnName(path)));
      if (missing.length < best.missing.length) best = { delimiter, row, names, missing };
    }
  }
  return best;
}
