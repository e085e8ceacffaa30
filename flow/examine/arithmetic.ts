import Big from "big.js";
import canonicalize from "canonicalize";
import type { Json } from "../json.ts";
import type { Comparison } from "../policy/policy.ts";
import { addAmounts, formatAmount, multiplyAmount, parseAmount, subtractAmounts } from "../types/amount.ts";
import { compareValues } from "../types/compare.ts";
import { matchKey } from "../types/match.ts";

type Arithmetic = "add" | "subtract" | "multiply";

const BIG_METHODS = { add: "plus", subtract: "minus", multiply: "times" } as const;

function onAmounts(operation: Arithmetic, a: Json, b: Json) {
  const [left, right] = [parseAmount(a), parseAmount(b)];
  if (operation === "multiply") {
    const [amount, factor] = left ? [left, b] : [right, a];
    return amount && typeof factor === "number" ? multiplyAmount(amount, factor) : undefined;
  }
  return left && right && (operation === "add" ? addAmounts(left, right) : subtractAmounts(left, right));
}

/** In decimal, on two numbers or on amounts of one currency. */
export function arithmetic(operation: Arithmetic, a: Json, b: Json): Json | undefined {
  if (typeof a === "number" && typeof b === "number") {
    const result = Big(a)[BIG_METHODS[operation]](b).toNumber();
    return Number.isFinite(result) ? result : undefined;
  }
  const amount = onAmounts(operation, a, b);
  return amount && formatAmount(amount);
}

/** Equal as they are, or as two spellings of one IBAN, amount or address. */
export function isSame(a: Json | undefined, b: Json): boolean {
  if (a === undefined) return false;
  if (canonicalize(a) === canonicalize(b)) return true;
  return (["IBAN", "Amount", "Email"] as const).some((kind) => {
    const key = matchKey({ kind }, a);
    return key !== undefined && key === matchKey({ kind }, b);
  });
}

export function compare(operator: Comparison, a: Json, b: Json): boolean | undefined {
  if (operator === "==" || operator === "!=") return isSame(a, b) === (operator === "==");
  const order = compareValues(a, b);
  if (order === undefined) return undefined;
  return { "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0 }[operator];
}
