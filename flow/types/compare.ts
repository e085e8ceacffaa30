import type { Json } from "../json.ts";
import { compareAmounts, parseAmount } from "./amount.ts";
import { matchKey } from "./match.ts";
import type { ValueType } from "./value-type.ts";

/** The types on which `<` and its kin mean something. */
export const isOrdered = (type: ValueType): boolean => ["Int", "Number", "Amount", "Date"].includes(type.kind);

/**
 * Negative, zero or positive as `a` is before, equal to or after `b`; undefined if either is not of the type, or for
 * two currencies. Types with no order of their own compare by their normal form.
 */
export function compareAs(type: ValueType, a: Json, b: Json): number | undefined {
  if (type.kind === "Amount") {
    const [left, right] = [parseAmount(a), parseAmount(b)];
    return left && right && compareAmounts(left, right);
  }
  const [left, right] = [matchKey(type, a), matchKey(type, b)];
  if (left === undefined || right === undefined) return undefined;
  if (left === right) return 0;
  const isBefore = type.kind === "Int" || type.kind === "Number" ? Number(left) < Number(right) : left < right;
  return isBefore ? -1 : 1;
}

/** For content whose type is not declared: as two numbers, two amounts or two dates. */
export const compareValues = (a: Json, b: Json): number | undefined =>
  compareAs({ kind: "Number" }, a, b) ?? compareAs({ kind: "Amount" }, a, b) ?? compareAs({ kind: "Date" }, a, b);
