import { DateTime } from "luxon";
import { readCell } from "../../../../flow/content/cell.ts";
import { type Cell, type Choices, type Doubt, quoted } from "./request.ts";

type Order = NonNullable<Choices["dateOrder"]>;

const TIME_OF_DAY = /(?:T|,? {1,8})\d{1,2}:\d\d.*$/;
const YEAR_LAST = /^(\d{1,2})([./-])(\d{1,2})\2(\d\d|\d{4})$/;
const SPELLED = ["yyyyMMdd", "d MMM yyyy", "d MMM yy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy"];

function inNumbers(text: string): string | undefined {
  const cell = readCell({ kind: "Date" }, text);
  return "value" in cell ? String(cell.value) : undefined;
}

/** The cell's day in ISO 8601, if it is one under this order. Where dates have dots, the day comes first. */
export function parseDay(cell: string, order: Order): string | undefined {
  const text = cell.replace(TIME_OF_DAY, "");
  if (text.length > 30) return undefined;
  const [, first, separator, second, year] = YEAR_LAST.exec(text) ?? [];
  if (year) {
    const [day, month] = order === "day-first" || separator === "." ? [first, second] : [second, first];
    return inNumbers(`${year.padStart(4, "20")}-${month}-${day}`);
  }
  if (!/^\d{8}$|[a-z]{3}/i.test(text)) return inNumbers(text);
  const words = text.replace(/[-,.\s]+/g, " ");
  for (const format of SPELLED) {
    const day = DateTime.fromFormat(words, format, { locale: "en-US", zone: "utc" }).toISODate();
    if (day) return day;
  }
  return undefined;
}

export const isDay = (cell: string): boolean =>
  (parseDay(cell, "day-first") ?? parseDay(cell, "month-first")) !== undefined;

/** A column has one order, so a single 25/12 settles it for all. */
export function detectDateOrder(cells: readonly Cell[]): Order | Doubt {
  const readings = cells
    .filter(({ text }) => YEAR_LAST.test(text.replace(TIME_OF_DAY, "")))
    .map((cell) => ({ cell, one: parseDay(cell.text, "day-first"), other: parseDay(cell.text, "month-first") }));
  const settling = readings.find(({ one, other }) => !one !== !other);
  if (settling) return settling.one ? "day-first" : "month-first";
  const open = readings.find(({ one, other }) => one !== other);
  if (!open) return "day-first";
  return { about: "dateOrder", message: `The date ${quoted(open.cell)} could mean ${open.one} or ${open.other}.` };
}
