import type { Json } from "../json.ts";
import { compareAmounts, parseAmount } from "./amount.ts";
import { foldText, isFreeText } from "./fold.ts";
import { ungroup } from "./groups.ts";
import { matchKey } from "./match.ts";
import type { ValueType } from "./value-type.ts";
import { isWide } from "./wide.ts";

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

const isLoose = ({ kind }: ValueType): boolean => kind === "Text" || kind === "Enum" || kind === "Json";
const isNumeric = ({ kind }: ValueType): boolean => kind === "Int" || kind === "Number";

/** The type as which values of two types are compared: the one that says more. Undefined if they cannot be. */
export function commonType(a: ValueType, b: ValueType): ValueType | undefined {
  if ([a, b].some(({ kind }) => kind === "Record" || kind === "List")) return undefined;
  if (isLoose(b) || (a.kind === b.kind && !isWide(b))) return a;
  if (isLoose(a) || a.kind === b.kind) return b;
  return isNumeric(a) && isNumeric(b) ? { kind: "Number", wide: true } : undefined;
}

/** The key by which two values are the same in a relation. A number in groups is the same as without them. */
export function relationKey(type: ValueType, content: Json): string | undefined {
  const key = matchKey(type, content);
  return key !== undefined && isLoose(type) ? (ungroup(key) ?? key) : key;
}

/** The same for values that are the same in a relation, and for those that a tool may take for the same. */
export function lookAlikeKey(type: ValueType, content: Json): string | undefined {
  const key = matchKey(type, content);
  return key !== undefined && (isLoose(type) || isFreeText(type)) ? foldText(key) : key;
}
