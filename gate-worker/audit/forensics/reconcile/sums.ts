import Big from "big.js";
import { type Cell, type Choices, type Doubt, quoted } from "./request.ts";

type Mark = NonNullable<Choices["decimalMark"]>;

export interface Sum {
  /** Decimal digits, without a sign. */
  readonly value: string;
  readonly isNegative: boolean;
  readonly currency: string | undefined;
}

/** A dollar sign names no one currency. */
const SYMBOLS: Readonly<Record<string, string>> = { "€": "EUR", "£": "GBP" };
const WRITTEN = /^([^\d]{0,8})(\d(?:[\d.,'’\s]{0,30}\d)?)([^\d]{0,10})$/;
const AROUND_DIGITS = /^(?:[-+−–()\s€£$]|\b(?:[A-Za-z]{3}|DR|CR|S|H)\b)*$/;
const DIGITS: Record<Mark, RegExp> = {
  point: /^(\d+|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  comma: /^(\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d+))?$/,
};

/** Reads `-1.234,50`, `1,234.50-`, `(1234.50)`, `1234.50 DR` and `€ 1 234,50`. */
export function parseSum(cell: string, mark: Mark): Sum | undefined {
  const [, before = "", digits = "", after = ""] = WRITTEN.exec(cell) ?? [];
  const [, whole, decimals = "0"] = DIGITS[mark].exec(digits) ?? [];
  const around = `${before} ${after}`;
  if (whole === undefined || !AROUND_DIGITS.test(around)) return undefined;
  const value = Big(`${whole.replace(/\D/g, "")}.${decimals}`);
  return {
    value: value.round(2).eq(value) ? value.toFixed(2) : value.toFixed(),
    isNegative: /[-−–(]|\b(?:DR|S)\b/.test(around),
    currency: /[A-Za-z]{3}/.exec(around)?.[0].toUpperCase() ?? SYMBOLS[/[€£]/.exec(around)?.[0] ?? ""],
  };
}

export const looksLikeSum = (cell: string): boolean =>
  (parseSum(cell, "point") ?? parseSum(cell, "comma")) !== undefined;

/** A column has one decimal mark, so a single 12,50 settles it for all. */
export function detectDecimalMark(cells: readonly Cell[]): Mark | Doubt {
  let doubt: Doubt | undefined;
  for (const cell of cells) {
    const [one, other] = [parseSum(cell.text, "point")?.value, parseSum(cell.text, "comma")?.value];
    if (!one !== !other) return one ? "point" : "comma";
    if (one !== other)
      doubt ??= { about: "decimalMark", message: `The amount ${quoted(cell)} could mean ${one} or ${other}.` };
  }
  return doubt ?? "point";
}
