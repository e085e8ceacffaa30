import type { Json } from "../../../flow/json.ts";
import { parseAmount } from "../../../flow/types/amount.ts";
import type { ValueType } from "../../../flow/types/value-type.ts";
import type { Span } from "./characters.ts";

/** String search stays fast only for short patterns, so a longer value is looked for by its start. */
const LONGEST_PATTERN = 120;
const MOST_OCCURRENCES = 1000;
const GAP = /[\s\p{Default_Ignorable_Code_Point}]/u;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** A text in lower case without its gaps, and where each of its units stood. */
function packed(text: string): { readonly text: string; readonly places: Uint32Array } {
  // The one letter whose lower case is longer.
  const lower = text.replaceAll("İ", "i").toLowerCase();
  const units = Buffer.alloc(2 * lower.length);
  const places = new Uint32Array(lower.length);
  let length = 0;
  for (let at = 0; at < lower.length; at++) {
    const unit = lower.charCodeAt(at);
    if (unit <= 0x20 || (unit > 0x7e && GAP.test(lower.charAt(at)))) continue;
    units.writeUInt16LE(unit, 2 * length);
    places[length++] = at;
  }
  return { text: units.toString("utf16le", 0, 2 * length), places };
}

/** 7200.00 is also written 7,200.00, 7.200,00 and 7 200. */
function locateSum(value: string, text: string): Span | undefined {
  const [whole = "", decimals = ""] = value.split(".");
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, String.raw`[.,'’\s]?`);
  const cents = decimals.replace(/0+$/, "");
  const fraction = cents ? `[.,]${cents}0{0,8}` : "(?:[.,]0{1,2})?";
  const found = new RegExp(String.raw`(?<!\d[.,]?)${grouped}${fraction}(?![.,]?\d)`).exec(text);
  return found ? { from: found.index, to: found.index + found[0].length } : undefined;
}

/** Finds where a value first stands in a text, whatever its spacing and letter case. It only points, and decides nothing. */
export function locatorIn(text: string): (type: ValueType, value: Json) => Span | undefined {
  const searched = packed(text);
  return (type, value) => {
    const amount = type.kind === "Amount" ? parseAmount(value) : undefined;
    if (amount) return locateSum(amount.value, text);
    if (typeof value !== "string" && typeof value !== "number") return undefined;
    const whole = packed(String(value).slice(0, 8 * LONGEST_PATTERN)).text;
    const pattern = whole.slice(0, LONGEST_PATTERN);

    let at = -1;
    for (let tried = 0; pattern !== "" && tried < MOST_OCCURRENCES; tried++) {
      at = searched.text.indexOf(pattern, at + 1);
      if (at < 0) break;
      const [from, to] = [searched.places[at] ?? 0, (searched.places[at + pattern.length - 1] ?? 0) + 1];
      const neighbours = text.charAt(from - 1) + (pattern === whole ? text.charAt(to) : "");
      if (!WORD_CHARACTER.test(neighbours)) return { from, to };
    }
    return undefined;
  };
}
