import Big from "big.js";
import { getField, isRecord, type Json } from "../json.ts";

/** Money as exact decimal digits. Never negative. */
export type Amount = { readonly value: string; readonly currency: string };

const DECIMAL = /^(?:0|[1-9]\d{0,17})(?:\.\d{1,8})?$/;
const CURRENCY = /^[A-Za-z]{3}$/;
const WRITTEN = /^(?:([\d.]+)\s?([A-Za-z]{3})|([A-Za-z]{3})\s?([\d.]+))$/;

function amountOf(value: Json | undefined, currency: Json | undefined): Amount | undefined {
  if (typeof value !== "string" || typeof currency !== "string") return undefined;
  return DECIMAL.test(value) && CURRENCY.test(currency) ? { value, currency: currency.toUpperCase() } : undefined;
}

/** Reads `"120.00 EUR"`, `"EUR 120.00"` or `{ value: "120.00", currency: "EUR" }`. */
export function parseAmount(content: Json): Amount | undefined {
  if (typeof content === "string") {
    const parts = WRITTEN.exec(content.trim());
    return parts ? amountOf(parts[1] ?? parts[4], parts[2] ?? parts[3]) : undefined;
  }
  if (!isRecord(content) || Object.keys(content).length !== 2) return undefined;
  return amountOf(getField(content, "value"), getField(content, "currency"));
}

export const formatAmount = ({ value, currency }: Amount): string => `${value} ${currency}`;

/** The same for every spelling of one sum: 120 EUR and 120.00 EUR. */
export const amountKey = ({ value, currency }: Amount): string => `${Big(value).toFixed()} ${currency}`;

const decimalsOf = (digits: string): number => digits.split(".")[1]?.length ?? 0;

/** Keeps the operands' decimal places, and never rounds: a result that does not fit is no amount. */
function resultOf(exact: Big, ...operands: readonly [Amount, ...Amount[]]): Amount | undefined {
  const places = Math.max(decimalsOf(exact.toFixed()), ...operands.map(({ value }) => decimalsOf(value)));
  return amountOf(exact.toFixed(places), operands[0].currency);
}

export function addAmounts(a: Amount, b: Amount): Amount | undefined {
  return a.currency === b.currency ? resultOf(Big(a.value).plus(b.value), a, b) : undefined;
}

export function subtractAmounts(a: Amount, b: Amount): Amount | undefined {
  return a.currency === b.currency ? resultOf(Big(a.value).minus(b.value), a, b) : undefined;
}

export function multiplyAmount(amount: Amount, factor: number | string): Amount | undefined {
  const digits = String(factor);
  return DECIMAL.test(digits) ? resultOf(Big(amount.value).times(digits), amount) : undefined;
}

export function compareAmounts(a: Amount, b: Amount): number | undefined {
  return a.currency === b.currency ? Big(a.value).cmp(b.value) : undefined;
}
