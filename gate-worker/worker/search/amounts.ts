import type { Amount } from "../../../flow/types/amount.ts";
import { findAll, type Piece, type Pieces, type Scan } from "./scan.ts";

const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));

/** It captures what stands between the groups. */
const GROUPED = String.raw`[1-9]\d{0,2}([.,'’ ])(?:\d\d,){0,6}\d{3}(?:\1\d{3}){0,5}(?:(?!\1)[.,]\d{1,8})?`;
const FIGURE = new RegExp(
  String.raw`(?:(?<=\b[A-Z]{3})|(?<!\w|\d[.,]))(?:${GROUPED}|\d{1,18}(?:[.,]\d{1,8})?)(?![.,]?\d)(?=[A-Z]{3}\b|(?!\w))`,
  "g",
);
/** A sum is written with a currency or a separator. Most texts with digits have neither. */
const MAY_HOLD_SUM = /\d[.,'’ ]\d|\p{Sc}|\b[A-Z]{3}[\s"\d]|[\s\d][A-Z]{3}\b/u;
// The last alternative of each is for an amount that is a record, printed as JSON.
const UNIT_AFTER = /^(?:(?:[.,][-–])?\s{0,8}|",\s{0,32}"currency": ?")([A-Z]{3}\b|\p{Sc})/u;
const UNIT_BEFORE = /(\b[A-Z]{3}|\p{Sc})(?:\s{0,8}-?|",\s{0,32}"value": ?")$/u;
const REACH = 56;

/** One sum, however many zeros it is padded with. */
function toSum(whole: string, decimals = ""): string {
  let end = decimals.length;
  while (decimals[end - 1] === "0") end--;
  const digits = /^[1-9]\d*$/.test(whole) ? whole : whole.replace(/\D/g, "").replace(/^0+(?=\d)/, "");
  return end === 0 ? digits : `${digits}.${decimals.slice(0, end)}`;
}

/** `1.234` is a thousand in Germany and one in Kuwait. `3 120.00` may be a quantity beside a price. */
function listReadings(figure: string, gap: string | undefined): string[] {
  const last = figure.search(/[.,]\d+$/);
  const mark = figure[last];
  const whole = last < 0 ? figure : figure.slice(0, last);
  const decimals = last < 0 ? "" : figure.slice(last + 1);
  if (gap === undefined) return [toSum(whole, decimals)];
  if (mark === gap)
    return gap === "." && !whole.includes(".") ? [toSum(figure), toSum(whole, decimals)] : [toSum(figure)];
  const isBeside = gap === " " && mark === ".";
  return [toSum(whole, decimals), ...(isBeside ? [toSum(whole.slice(whole.indexOf(" ")), decimals)] : [])];
}

const isCurrency = (unit: string | undefined) => unit !== undefined && (unit.length < 3 || CURRENCIES.has(unit));

function readFigure({ 0: figure, 1: gap, index: from, input }: RegExpExecArray): (Piece | undefined)[] {
  const to = from + figure.length;
  const before = from === 0 ? undefined : UNIT_BEFORE.exec(input.slice(Math.max(0, from - REACH), from))?.[1];
  const after = UNIT_AFTER.exec(input.slice(to, to + REACH))?.[1];
  const isBare = !isCurrency(before) && !isCurrency(after) && /\D/.test(figure);
  if (!before && !after && !isBare) return [undefined];
  const pieces: Piece[] = [];
  for (const sum of listReadings(figure, gap)) {
    if (before) pieces.push({ key: `amount ${sum} ${before}`, from, to });
    if (after) pieces.push({ key: `amount ${sum} ${after}`, from, to });
    if (isBare) pieces.push({ key: `amount ${sum}`, from, to });
  }
  return pieces;
}

/**
 * Each figure with the currency code or sign beside it. One without a currency counts only if it is written as sums
 * are, with decimals or in groups: `120` alone may be anything.
 */
export const AMOUNTS: Scan = { needs: MAY_HOLD_SUM, pattern: FIGURE, read: readFigure };

export const amountsIn = (text: string): Pieces => findAll([AMOUNTS], text);

const signs = new Map<string, string | undefined>();

function findSign(currency: string): string | undefined {
  if (!signs.has(currency)) {
    const format = new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "narrowSymbol" });
    signs.set(currency, /\p{Sc}/u.exec(format.format(0))?.[0]);
  }
  return signs.get(currency);
}

/** An amount is found beside its currency's code, beside its sign, and with no currency: never beside another. */
export function listAmountKeys({ value, currency }: Amount): string[] {
  const [whole = "", decimals] = value.split(".");
  const [key, sign] = [`amount ${toSum(whole, decimals)}`, findSign(currency)];
  return [`${key} ${currency}`, ...(sign ? [`${key} ${sign}`] : []), key];
}

export const listCurrencies = (sign: string): string[] => [...CURRENCIES].filter((code) => findSign(code) === sign);
