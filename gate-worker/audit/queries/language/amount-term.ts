import { Refusal } from "../../../../flow/refusal.ts";
import { parseUnits } from "../units.ts";

/** In units, with both ends. */
export interface AmountRange {
  readonly least: bigint;
  readonly most: bigint;
  readonly currency: string | undefined;
}

const BEYOND_ANY = 10n ** 27n;
const NUMBER = String.raw`\d{1,18}(?:\.\d{1,8})?`;
const TERM = new RegExp(String.raw`^(?:(>=|<=|>|<|=)?(${NUMBER})|(${NUMBER})?\.\.(${NUMBER})?)([A-Z]{3})?$`);

function parseBound(digits: string): bigint {
  if (!/^[1-9]\d{0,2}\.\d{3}$/.test(digits)) return parseUnits(digits);
  const whole = digits.replace(".", "");
  throw new Refusal(
    "invalid",
    `In "${digits}" the point may mark thousands or decimals. Write ${whole} or ${digits}0.`,
  );
}

/** `>5000`, `<=99.99`, `120.50` or `100..500`, with or without a currency after it. A comma has split it into several values. */
export function parseAmountTerm(values: readonly string[]): AmountRange {
  const typed = values.join(",");
  if (typed.includes(","))
    throw new Refusal("invalid", "amount: takes one amount, without commas: write amount:>5000 or amount:5000.50.");
  const text = typed.toUpperCase().replace("≥", ">=").replace("≤", "<=").replaceAll(/\s/g, "");
  const [isTerm, sign = "=", digits, from, to, currency] = TERM.exec(text) ?? [];
  if (!isTerm || (digits ?? from ?? to) === undefined) {
    throw new Refusal(
      "invalid",
      `"${typed.slice(0, 60)}" is not an amount. Write >5000, <=99.99, 120.50, 100..500 or >5000EUR.`,
    );
  }
  if (digits === undefined) {
    const [least, most] = [from ? parseBound(from) : 0n, to ? parseBound(to) : BEYOND_ANY];
    if (least > most) throw new Refusal("invalid", "The range of amounts ends before it starts.");
    return { least, most, currency };
  }
  const units = parseBound(digits);
  const step = sign.endsWith("=") ? 0n : 1n;
  return {
    least: sign.startsWith("<") ? 0n : units + step,
    most: sign.startsWith(">") ? BEYOND_ANY : units - step,
    currency,
  };
}
