import type * as syntax from "acorn";
import type { Json } from "../../flow/json.ts";
import { parseType } from "../../flow/policy/parse.ts";
import { describeType } from "../../flow/types/describe.ts";
import type { ValueType } from "../../flow/types/value-type.ts";
import type { Operation } from "../../flow/wire/operation.ts";
import { messageOf } from "../client/content.ts";
import { type Expression, PlanError, type Slot } from "./program.ts";

export interface Names {
  readonly tools: ReadonlySet<string>;
  find(id: syntax.Identifier): Slot;
}

type Node = syntax.Expression | syntax.SpreadElement | syntax.Super | syntax.PrivateIdentifier;

const OPERATORS: Readonly<Record<string, Operation>> = {
  "+": { operation: "add" },
  "-": { operation: "subtract" },
  "*": { operation: "multiply" },
  "<": { operation: "compare", operator: "<" },
  "<=": { operation: "compare", operator: "<=" },
  ">": { operation: "compare", operator: ">" },
  ">=": { operation: "compare", operator: ">=" },
  "==": { operation: "compare", operator: "==" },
  "===": { operation: "compare", operator: "==" },
  "!=": { operation: "compare", operator: "!=" },
  "!==": { operation: "compare", operator: "!=" },
};

const literal = (content: Json): Expression => ({ kind: "literal", content });
const compute = (operation: Operation, ...operands: Expression[]): Expression => ({
  kind: "compute",
  operation,
  operands,
});

const contentsOf = (parts: readonly Expression[]): Json[] | undefined =>
  parts.every((part) => part.kind === "literal") ? parts.map(({ content }) => content) : undefined;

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
    throw new PlanError(call, `This is not a type: ${messageOf(error)}`);
  }
}

function fieldsOf({ properties }: syntax.ObjectExpression, names: Names): [string, Expression][] {
  const fields = properties.map((property): [string, Expression] => {
    if (property.type !== "Property" || property.computed) throw new PlanError(property, "Name each field.");
    const { key, value } = property;
    return [key.type === "Identifier" ? key.name : textAt(key, key, '"name": value'), compileExpression(value, names)];
  });
  if (new Map(fields).size < fields.length) throw new PlanError(properties[0], "A field is named twice.");
  return fields;
}

function builtIn(name: string, node: syntax.CallExpression, names: Names): Expression | undefined {
  const [first, second, third] = node.arguments;
  const operand = (part: Node | undefined) => {
    if (!part) throw new PlanError(node, `"${name}" lacks an argument.`);
    return compileExpression(part, names);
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

function call(node: syntax.CallExpression, names: Names): Expression {
  const known = node.callee.type === "Identifier" ? builtIn(node.callee.name, node, names) : undefined;
  if (known) return known;
  const tool = toolOf(node);
  if (tool === undefined || !names.tools.has(tool)) {
    throw new PlanError(node, "Only the listed tools, and ask, parse, find and concat, can be called.");
  }
  const [input, extra] = node.arguments;
  if (extra || (input && input.type !== "ObjectExpression"))
    throw new PlanError(node, `Write ${tool}({ name: value }).`);
  return { kind: "call", tool, arguments: input ? fieldsOf(input, names) : [] };
}

function member({ object, property, computed }: syntax.MemberExpression, names: Names): Expression {
  const whole = compileExpression(object, names);
  const key = !computed && property.type === "Identifier" ? literal(property.name) : compileExpression(property, names);
  const step = key.kind === "literal" ? key.content : undefined;
  if (!computed && step === "length") return compute({ operation: "length" }, whole);
  if (typeof step !== "string" && !(typeof step === "number" && Number.isInteger(step))) {
    throw new PlanError(property, "An index is a fixed name or number. Use find() or a loop.");
  }
  if (whole.kind !== "compute" || whole.operation.operation !== "pick")
    return compute({ operation: "pick", path: [step] }, whole);
  return compute({ operation: "pick", path: [...whole.operation.path, step] }, ...whole.operands);
}

function unary(node: syntax.UnaryExpression, operand: Expression): Expression {
  if (node.operator === "!") return compute({ operation: "not" }, operand);
  if (node.operator !== "-") throw new PlanError(node, `A plan has no operator ${node.operator}.`);
  if (operand.kind === "literal" && typeof operand.content === "number") return literal(-operand.content);
  return compute({ operation: "multiply" }, operand, literal(-1));
}

export function compileExpression(node: Node, names: Names): Expression {
  const part = (inner: Node | null) => {
    if (!inner) throw new PlanError(node, "A list has no holes.");
    return compileExpression(inner, names);
  };
  switch (node.type) {
    case "Literal":
      if (node.regex || node.bigint || node.value === Infinity) throw new PlanError(node, "A literal must be JSON.");
      return literal(node.value as Json);
    case "Identifier":
      return { kind: "variable", slot: names.find(node) };
    case "AwaitExpression":
      return part(node.argument);
    case "TemplateLiteral": {
      const parts = node.quasis.flatMap(({ value }, at) => {
        const inserted = node.expressions[at];
        return [literal(value.cooked ?? ""), ...(inserted ? [part(inserted)] : [])];
      });
      const fixed = node.expressions.length === 0 ? parts[0] : undefined;
      return fixed ?? compute({ operation: "concat" }, ...parts);
    }
    case "ArrayExpression": {
      const elements = node.elements.map(part);
      const contents = contentsOf(elements);
      return contents ? literal(contents) : compute({ operation: "list" }, ...elements);
    }
    case "ObjectExpression": {
      const fields = fieldsOf(node, names);
      const values = fields.map(([, value]) => value);
      const contents = contentsOf(values);
      if (contents) return literal(Object.fromEntries(fields.map(([name], at) => [name, contents[at] ?? null])));
      return compute({ operation: "record", names: fields.map(([name]) => name) }, ...values);
    }
    case "MemberExpression":
      return member(node, names);
    case "CallExpression":
      return call(node, names);
    case "UnaryExpression":
      return unary(node, part(node.argument));
    case "BinaryExpression": {
      const operation = OPERATORS[node.operator];
      if (!operation) throw new PlanError(node, `A plan has no operator ${node.operator}.`);
      return compute(operation, part(node.left), part(node.right));
    }
    case "LogicalExpression": {
      const [test, rest] = [part(node.left), part(node.right)];
      if (node.operator === "&&") return { kind: "choose", test, yes: rest, no: literal(false) };
      if (node.operator === "||") return { kind: "choose", test, yes: literal(true), no: rest };
      throw new PlanError(node, `A plan has no operator ${node.operator}.`);
    }
    case "ConditionalExpression":
      return { kind: "choose", test: part(node.test), yes: part(node.consequent), no: part(node.alternate) };
    default:
      throw new PlanError(node, `A plan has no ${node.type}.`);
  }
}

/** What a planner is told of a variable in later turns. */
export function typeOf(expression: Expression): string {
  if (expression.kind === "ask") return describeType(expression.type);
  if (expression.kind === "variable") return expression.slot.type;
  if (expression.kind === "call") return `the result of ${expression.tool}`;
  return expression.kind === "compute" && expression.operation.operation === "parse" ? expression.operation.as : "Json";
}
