import type { Json } from "../../../flow/json.ts";
import { parseAmount } from "../../../flow/types/amount.ts";
import type { ValueType } from "../../../flow/types/value-type.ts";
import type { Span } from "./characters.ts";

/** A longer value is looked for by its start. */
const LONGEST_PATTERN = 120;
const GAP = String.raw`[\s\p{Default_Ignorable_Code_Point}]{0,4}`;

const escaped = (character: string) => character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");

/** 7200.00 is also written 7,200.00, 7.200,00 and 7 200. */
function sumPattern(value: string): string {
  const [whole = "", decimals = ""] = value.split(".");
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, String.raw`[.,'’\s]?`);
  const cents = decimals.replace(/0+$/, "");
  return String.raw`(?<!\d[.,]?)${grouped}${cents ? `[.,]${cents}0*` : "(?:[.,]0{1,2})?"}(?![.,]?\d)`;
}

function patternOf(type: ValueType, value: Json): string | undefined {
  const amount = type.kind === "Amount" ? parseAmount(value) : undefined;
  if (amount) return sumPattern(amount.value);
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const characters = [
    ...String(value)
      .slice(0, 8 * LONGEST_PATTERN)
      .replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, ""),
  ];
  if (characters.length === 0) return undefined;
  const end = characters.length > LONGEST_PATTERN ? "" : String.raw`(?![\p{L}\p{N}])`;
  return String.raw`(?<![\p{L}\p{N}])${characters.slice(0, LONGEST_PATTERN).map(escaped).join(GAP)}${end}`;
}

/** Where a value first stands in a text, whatever its spacing and letter case. It only points, and decides nothing. */
export function locate(type: ValueType, value: Json, text: string): Span | undefined {
  const pattern = patternOf(type, value);
  const found = pattern === undefined ? null : new RegExp(pattern, "iu").exec(text);
  return found ? { from: found.index, to: found.index + found[0].length } : undefined;
}
