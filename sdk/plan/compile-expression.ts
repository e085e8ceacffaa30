import type * as syntax from "acorn";
import type { Json } from "../../flow/json.ts";
import { describeType } from "../../flow/types/describe.ts";
import type { Operation } from "../../flow/wire/operation.ts";
import { compileCall, compileFields, type Node } from "./compile-call.ts";
import { compute, type Expression, literal, PlanError, type Slot } from "./program.ts";

export interface Names {
  readonly tools: ReadonlySet<string>;
  find(id: syntax.Identifier): Slot;
}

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

const contentsOf = (parts: readonly Expression[]): Json[] | undefined =>
  parts.every((part) => part.kind === "literal") ? parts.map(({ content }) => content) : undefined;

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
      const fields = compileFields(node, part);
      const values = fields.map(([, value]) => value);
      const contents = contentsOf(values);
      if (contents) return literal(Object.fromEntries(fields.map(([name], at) => [name, contents[at] ?? null])));
      return compute({ operation: "record", names: fields.map(([name]) => name) }, ...values);
    }
    case "MemberExpression":
      return member(node, names);
    case "CallExpression":
      return compileCall(node, names.tools, part);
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
export function describeSyntax(expression: Expression): string {
  if (expression.kind === "ask") return describeType(expression.type);
  if (expression.kind === "variable") return expression.slot.type;
  if (expression.kind === "call") return `the result of ${expression.tool}`;
  return expression.kind === "compute" && expression.operation.operation === "parse" ? expression.operation.as : "Json";
}
