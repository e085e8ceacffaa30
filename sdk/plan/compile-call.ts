import type * as syntax from "acorn";
import { parseType } from "../../flow/policy/parse.ts";
import { describeType } from "../../flow/types/describe.ts";
import type { ValueType } from "../../flow/types/value-type.ts";
import { errorMessage } from "../../flow/wording.ts";
import { compute, type Expression, PlanError } from "./program.ts";

export type Node = syntax.Expression | syntax.SpreadElement | syntax.Super | syntax.PrivateIdentifier;

type Compile = (node: Node) => Expression;

function textAt(node: Node | undefined, call: syntax.Node, usage: string): string {
  if (node?.type === "Literal" && typeof node.value === "string") return node.value;
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0) return node.quasis[0]?.value.cooked ?? "";
  throw new PlanError(call, `Write it as ${usage}, with the quoted parts as fixed text.`);
}

function typeAt(node: Node | undefined, call: syntax.Node, usage: string): ValueType {
  const text = textAt(node, call, usage);
  try {
    return parseType(text);
  } catch (error) {
    throw new PlanError(call, `This is not a type: ${errorMessage(error)}`);
  }
}

export function compileFields({ properties }: syntax.ObjectExpression, part: Compile): [string, Expression][] {
  const fields = properties.map((property): [string, Expression] => {
    if (property.type !== "Property" || property.computed) throw new PlanError(property, "Name each field.");
    const { key, value } = property;
    return [key.type === "Identifier" ? key.name : textAt(key, key, '"name": value'), part(value)];
  });
  if (new Map(fields).size < fields.length) throw new PlanError(properties[0], "A field is named twice.");
  return fields;
}

function builtIn(name: string, node: syntax.CallExpression, part: Compile): Expression | undefined {
  const [first, second, third] = node.arguments;
  const operand = (given: Node | undefined) => {
    if (!given) throw new PlanError(node, `"${name}" lacks an argument.`);
    return part(given);
  };
  switch (name) {
    case "ask": {
      const usage = 'ask(value, "question", "Type")';
      return {
        kind: "ask",
        about: operand(first),
        question: textAt(second, node, usage),
        type: typeAt(third, node, usage),
      };
    }
    case "parse":
      return compute(
        { operation: "parse", as: describeType(typeAt(second, node, 'parse(value, "Type")')) },
        operand(first),
      );
    case "find":
      return compute(
        { operation: "find", field: textAt(second, node, 'find(list, "field", value)') },
        operand(first),
        operand(third),
      );
    case "concat":
      return compute({ operation: "concat" }, ...node.arguments.map(operand));
    default:
      return undefined;
  }
}

function toolOf({ callee }: syntax.CallExpression): string | undefined {
  if (callee.type === "Identifier") return callee.name;
  if (callee.type !== "MemberExpression" || callee.object.type !== "Identifier") return undefined;
  if (callee.object.name !== "tools") return undefined;
  const { computed, property } = callee;
  return !computed && property.type === "Identifier" ? property.name : textAt(property, callee, 'tools["name"]');
}

export function compileCall(node: syntax.CallExpression, tools: ReadonlySet<string>, part: Compile): Expression {
  const known = node.callee.type === "Identifier" ? builtIn(node.callee.name, node, part) : undefined;
  if (known) return known;
  const tool = toolOf(node);
  if (tool === undefined || !tools.has(tool)) {
    throw new PlanError(node, "Only the listed tools, and ask, parse, find and concat, can be called.");
  }
  const [input, extra] = node.arguments;
  if (extra || (input && input.type !== "ObjectExpression"))
    throw new PlanError(node, `Write ${tool}({ name: value }).`);
  return { kind: "call", tool, arguments: input ? compileFields(input, part) : [] };
}
