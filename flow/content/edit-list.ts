import Papa from "papaparse";
import { getField } from "../json.ts";
import type { Source } from "../policy/policy.ts";
import { writeCell } from "./cell.ts";
import { listWrittenRows, openSheet, type Rows, type Sheet } from "./list.ts";

export interface ListEdit {
  /** Places among the list's rows, from 0. */
  readonly removed: ReadonlySet<number>;
  readonly added: Rows;
}

const EACH_LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

/** The file of a list that has no rows. */
export const writeHeader = ({ fields }: Source): string => `${Papa.unparse([[...fields.keys()]])}\n`;

function withoutRows(sheet: Sheet, text: string, removed: ReadonlySet<number>): string {
  if (removed.size === 0) return text;
  const lines: string[] = text.match(EACH_LINE) ?? [];
  let place = 0;
  for (const written of listWrittenRows(sheet)) {
    if (removed.has(place++)) lines.fill("", written.line, written.line + written.lines);
  }
  return lines.join("");
}

/** Adds lines at the end of a text, with the line break that it uses. */
export function appendLines(text: string, lines: readonly string[]): string {
  if (lines.length === 0) return text;
  const lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const isOpen = text !== "" && !text.endsWith("\n") && !text.endsWith("\r");
  return `${text}${isOpen ? lineBreak : ""}${lines.join(lineBreak)}${lineBreak}`;
}

/** Takes rows out of a list's file, and adds rows at its end in its own form. All else stays, so the diff is short. */
export function editList(source: Source, text: string, { removed, added }: ListEdit): string {
  const sheet = openSheet(source, text);
  const { header, columns } = sheet;
  const records = added.map((row) => {
    const cells = header.names.map(() => "");
    for (const { field, at } of columns) cells[at] = writeCell(field.type, getField(row, field.path));
    return Papa.unparse([cells], { delimiter: header.delimiter });
  });
  return appendLines(withoutRows(sheet, text, removed), records);
}

/**
 * Whether the rows that an edited file was read as are just those that the edit meant. A cell can hold lines that look
 * like a header under another separator, and the file is then read from there.
 */
export function isResultOfEdit({ fields }: Source, held: Rows, { removed, added }: ListEdit, read: Rows): boolean {
  const meant = [...held.filter((_, place) => !removed.has(place)), ...added];
  const columns = [...fields.keys()];
  return (
    meant.length === read.length &&
    meant.every((row, place) => columns.every((column) => getField(row, column) === getField(read[place], column)))
  );
}
