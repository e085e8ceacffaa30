import { z } from "zod";
import { parseContent } from "../content/parse.ts";
import { fieldOf, isList, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { parseType } from "../policy/parse.ts";
import { Refusal } from "../refusal.ts";
import { conform, lengthOf } from "../types/conform.ts";
import { arithmetic, compare, isSame } from "./arithmetic.ts";

const name = z.string().max(256);

/** An operation that the gate itself runs, without its operands. */
export const operationSchema = z.discriminatedUnion("operation", [
  z.strictObject({
    operation: z.literal("pick"),
    path: z
      .array(z.union([name, z.int()]))
      .min(1)
      .max(LIMITS.nesting),
  }),
  z.strictObject({ operation: z.literal("find"), field: name }),
  z.strictObject({ operation: z.literal("parse"), as: z.string().max(4096).describe("A type, as in a policy") }),
  z.strictObject({ operation: z.literal("compare"), operator: z.enum(["<", "<=", ">", ">=", "==", "!="]) }),
  z.strictObject({ operation: z.literal("record"), names: z.array(name).max(LIMITS.parentsPerValue) }),
  z.strictObject({
    operation: z.enum(["concat", "add", "subtract", "multiply", "not", "and", "or", "length", "list"]),
  }),
]);
export type Operation = z.infer<typeof operationSchema>;

function pick(content: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === "string") return fieldOf(content, step);
  return isList(content) ? content.at(step) : undefined;
}

function parse(as: string, content: Json): Json | undefined {
  const type = parseType(as);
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

function resultOf(operation: Operation, operands: readonly Json[]): Json | undefined {
  const [first = null, second = null] = operands;
  const unary = operands.length === 1;
  const binary = operands.length === 2;
  const logical = operands.length > 0 && operands.every((operand) => typeof operand === "boolean");
  switch (operation.operation) {
    case "pick":
      return unary ? operation.path.reduce<Json | undefined>(pick, first) : undefined;
    case "find":
      return binary && isList(first) ? first.find((row) => isSame(fieldOf(row, operation.field), second)) : undefined;
    case "parse":
      return unary ? parse(operation.as, first) : undefined;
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
      if (unary && typeof first === "string") return lengthOf(first);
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
export function runOperation(operation: Operation, operands: readonly Json[]): Json {
  const result = resultOf(operation, operands);
  if (result === undefined) throw new Refusal("invalid", `"${operation.operation}" does not apply to these operands.`);
  return result;
}
