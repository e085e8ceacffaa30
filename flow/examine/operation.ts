import { parseContent } from "../content/parse.ts";
import { getField, isList, type Json } from "../json.ts";
import { parseType } from "../policy/parse.ts";
import { Refusal } from "../refusal.ts";
import { newestRules, type Rules } from "../rules.ts";
import { conform, countCharacters } from "../types/conform.ts";
import type { Operation } from "../wire/operation.ts";
import { arithmetic, compare, isSame } from "./arithmetic.ts";

function pick(content: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === "string") return getField(content, step);
  return isList(content) ? content.at(step) : undefined;
}

function parse(as: string, content: Json, rules: Rules): Json | undefined {
  const type = parseType(as, rules);
  if (typeof content !== "string") return conform(type, content);
  const read = parseContent("json", content);
  const conformed = read === undefined ? undefined : conform(type, read);
  return type.kind === "Json" ? conformed : (conform(type, content) ?? conformed);
}

function concat(operands: readonly Json[]): Json | undefined {
  if (operands.every(isList)) return operands.flat();
  const isText = operands.every((operand) => typeof operand !== "object");
  return isText ? operands.join("") : undefined;
}

function resultOf(operation: Operation, operands: readonly Json[], rules: Rules): Json | undefined {
  const [first = null, second = null] = operands;
  const unary = operands.length === 1;
  const binary = operands.length === 2;
  const logical = operands.length > 0 && operands.every((operand) => typeof operand === "boolean");
  switch (operation.operation) {
    case "pick":
      return unary ? operation.path.reduce<Json | undefined>(pick, first) : undefined;
    case "find":
      return binary && isList(first) ? first.find((row) => isSame(getField(row, operation.field), second)) : undefined;
    case "parse":
      return unary ? parse(operation.as, first, rules) : undefined;
    case "concat":
      return concat(operands);
    case "add":
    case "subtract":
    case "multiply":
      return binary ? arithmetic(operation.operation, first, second) : undefined;
    case "compare":
      return binary ? compare(operation.operator, first, second) : undefined;
    case "not":
      return unary && logical ? !first : undefined;
    case "and":
      return logical ? operands.every(Boolean) : undefined;
    case "or":
      return logical ? operands.some(Boolean) : undefined;
    case "length":
      if (unary && typeof first === "string") return countCharacters(first);
      return unary && isList(first) ? first.length : undefined;
    case "list":
      return operands;
    case "record":
      if (new Set(operation.names).size !== operands.length || operation.names.length !== operands.length)
        return undefined;
      return Object.fromEntries(operation.names.map((field, position) => [field, operands[position] ?? null]));
  }
}

/** Every failure has one message, which says nothing of the operands' content. */
export function runOperation(operation: Operation, operands: readonly Json[], rules = newestRules()): Json {
  const result = resultOf(operation, operands, rules);
  if (result === undefined) throw new Refusal("invalid", `"${operation.operation}" does not apply to these operands.`);
  return result;
}
