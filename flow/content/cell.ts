import type { Json } from "../json.ts";
import { conform } from "../types/conform.ts";
import { describeType } from "../types/describe.ts";
import type { ValueType } from "../types/value-type.ts";

export type Cell = { readonly value: Json } | { readonly problem: string };

const TRUTH = new Map([
  ...["true", "yes", "y", "1"].map((word) => [word, true] as const),
  ...["false", "no", "n", "0"].map((word) => [word, false] as const),
]);

const EXPECTED: Partial<Record<ValueType["kind"], string>> = {
  IBAN: "is not an IBAN: its length or check digits are wrong",
  Amount: "is not an amount with its currency, such as 120.00 EUR",
  Date: "is not a day of the calendar, such as 2026-12-31",
  Email: "is not one email address",
  URL: "is not a web address",
  Bool: "is neither yes nor no",
};

/** A spreadsheet's cell as a value of the type, in any spelling that has only one reading. */
export function readCell(type: ValueType, text: string): Cell {
  let value: Json | undefined;
  for (const reading of readingsOf(type, text)) {
    const other = conform(type, reading);
    if (other === undefined) continue;
    if (value !== undefined && other !== value) return { problem: `could mean ${value} or ${other}` };
    value = other;
  }
  if (value === undefined) return { problem: EXPECTED[type.kind] ?? `is not of the type ${describeType(type)}` };
  return { value };
}

/** A value as a cell that `readCell` reads back. Three decimals could be a thousands group, so a zero follows them. */
export function writeCell(type: ValueType, value: Json | undefined): string {
  const text = value === undefined || value === null ? "" : String(value);
  const isDecimal = type.kind === "Number" || type.kind === "Int" || type.kind === "Amount";
  return isDecimal ? text.replace(/^-?[1-9]\d{0,2}\.\d{3}(?!\d|e)/, "$&0") : text;
}

function readingsOf(type: ValueType, text: string): Json[] {
  switch (type.kind) {
    case "Bool":
      return [TRUTH.get(text.toLowerCase()) ?? null];
    case "Int":
      // Never with an exponent, which is how a spreadsheet rounds a long id.
      return decimalsOf(text).map(Number);
    case "Number":
      return /^-?\d(?:[.,]\d+)?e[+-]?\d+$/i.test(text)
        ? [Number(text.replace(",", "."))]
        : decimalsOf(text).map(Number);
    case "Amount": {
      // Excel saves its currency format with the sign. Unlike `$` and `£`, this one stands for a single currency.
      const coded = text.replace("€", "EUR");
      const currency = /^[A-Za-z]{3}|[A-Za-z]{3}$/.exec(coded)?.[0] ?? "";
      return decimalsOf(coded.replace(currency, "").trim()).map((digits) => `${digits} ${currency}`);
    }
    case "Date":
      return datesOf(text);
    case "Enum":
      return type.values.includes(text) ? [text] : type.values.filter((value) => sameWord(value, text));
    default:
      return [text];
  }
}

const sameWord = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** With a decimal point, and with a decimal comma. */
function decimalsOf(text: string): string[] {
  const readings: string[] = [];
  if (/^-?(?:\d+|[1-9]\d{0,2}(?:[,\s']\d{3})+)(?:\.\d+)?$/.test(text)) readings.push(text.replace(/[,\s']/g, ""));
  if (/^-?(?:\d+|[1-9]\d{0,2}(?:[.\s']\d{3})+)(?:,\d+)?$/.test(text)) {
    readings.push(text.replace(/[.\s']/g, "").replace(",", "."));
  }
  return readings;
}

function datesOf(text: string): string[] {
  const [, first = "", separator, second = "", third = ""] = /^(\d+)([./-])(\d+)\2(\d+)$/.exec(text) ?? [];
  const iso = (year: string, month: string, day: string) => `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (first.length === 4) return [iso(first, second, third)];
  // Where dates have dots, the day comes first.
  return separator === "." ? [iso(third, second, first)] : [iso(third, second, first), iso(third, first, second)];
}
