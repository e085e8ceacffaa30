import type * as syntax from "acorn";
import { parse } from "acorn";
import { errorMessage } from "../../flow/wording.ts";
import { compileExpression, describeSyntax, type Names } from "./compile-expression.ts";
import { type Block, PlanError, type Program, type Slot, type Statement } from "./program.ts";

const LONGEST_PLAN = 65_536;

class Scope implements Names {
  readonly tools: ReadonlySet<string>;
  readonly declared = new Map<string, Slot>();
  /** The variables of enclosing scopes that are assigned in this one. */
  readonly assigned = new Set<Slot>();
  readonly #parent: Scope | undefined;

  constructor(tools: ReadonlySet<string>, parent?: Scope) {
    this.tools = tools;
    this.#parent = parent;
  }

  inner(): Scope {
    return new Scope(this.tools, this);
  }

  declare(id: syntax.Pattern, type: string, isMutable: boolean): Slot {
    if (id.type !== "Identifier") throw new PlanError(id, "Declare one name at a time, without destructuring.");
    const slot = { name: id.name, type, isMutable };
    this.declared.set(id.name, slot);
    return slot;
  }

  find(id: syntax.Identifier): Slot {
    const slot = this.declared.get(id.name) ?? this.#parent?.find(id);
    if (!slot) throw new PlanError(id, `There is no variable "${id.name}".`);
    return slot;
  }

  noteAssigned(slot: Slot): void {
    if (this.declared.get(slot.name) === slot) return;
    this.assigned.add(slot);
    this.#parent?.noteAssigned(slot);
  }
}

function assignment(node: syntax.AssignmentExpression, scope: Scope): Statement {
  const { left, operator } = node;
  if (left.type !== "Identifier" || (operator !== "=" && operator !== "+=")) {
    throw new PlanError(node, "Assign only to a variable, with = or +=.");
  }
  const slot = scope.find(left);
  if (!slot.isMutable) throw new PlanError(node, `"${slot.name}" cannot be assigned.`);
  scope.noteAssigned(slot);
  const value = compileExpression(node.right, scope);
  if (operator === "=") return { kind: "set", slot, value };
  const operands = [{ kind: "variable", slot } as const, value];
  return { kind: "set", slot, value: { kind: "compute", operation: { operation: "add" }, operands } };
}

function declarations({ kind, declarations: declared }: syntax.VariableDeclaration, scope: Scope): Block {
  return declared.map((declaration) => {
    if (kind !== "const" && kind !== "let") throw new PlanError(declaration, "Declare with const or let.");
    if (!declaration.init) throw new PlanError(declaration, "Give the variable a first value.");
    const value = compileExpression(declaration.init, scope);
    return { kind: "set", slot: scope.declare(declaration.id, describeSyntax(value), kind === "let"), value };
  });
}

function loop(node: syntax.ForOfStatement, outer: Scope): Statement {
  const declared = node.left.type === "VariableDeclaration" ? node.left.declarations[0] : undefined;
  if (!declared) throw new PlanError(node, "Write a loop as: for (const item of list).");
  const list = compileExpression(node.right, outer);
  const scope = outer.inner();
  const slot = scope.declare(declared.id, "element", false);
  const body = statement(node.body, scope);
  return { kind: "for", slot, list, body, assigns: [...scope.assigned] };
}

function statement(node: syntax.Statement | syntax.ModuleDeclaration, scope: Scope): Block {
  switch (node.type) {
    case "EmptyStatement":
      return [];
    case "BlockStatement": {
      const inner = scope.inner();
      return node.body.flatMap((part) => statement(part, inner));
    }
    case "VariableDeclaration":
      return declarations(node, scope);
    case "ExpressionStatement":
      if (node.expression.type === "AssignmentExpression") return [assignment(node.expression, scope)];
      return [{ kind: "do", value: compileExpression(node.expression, scope) }];
    case "IfStatement": {
      const test = compileExpression(node.test, scope);
      const inner = scope.inner();
      const [yes, no] = [statement(node.consequent, inner), node.alternate ? statement(node.alternate, inner) : []];
      return [{ kind: "if", test, yes, no, assigns: [...inner.assigned] }];
    }
    case "ForOfStatement":
      return [loop(node, scope)];
    case "ReturnStatement":
      // An early way out would make all that follows depend on a condition, outside any recorded branch.
      throw new PlanError(node, "Only the plan's last statement can be a return.");
    default:
      throw new PlanError(node, `A plan has no ${node.type}.`);
  }
}

function statementsOf(text: string) {
  if (text.length > LONGEST_PLAN) throw new PlanError(undefined, `A plan has at most ${LONGEST_PLAN} characters.`);
  const allowances = { allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true };
  try {
    return parse(text, { ecmaVersion: 2022, locations: true, ...allowances }).body;
  } catch (error) {
    throw new PlanError(undefined, `This is not JavaScript: ${errorMessage(error)}`);
  }
}

function programOf(text: string, tools: ReadonlySet<string>, given: readonly Slot[]): Program {
  const outside = new Scope(tools);
  for (const slot of given) outside.declared.set(slot.name, slot);
  const top = outside.inner();
  const nodes = statementsOf(text);
  const last = nodes.at(-1);
  const returned = last?.type === "ReturnStatement" ? last : undefined;
  const body = nodes.filter((node) => node !== returned).flatMap((node) => statement(node, top));
  const answer = returned?.argument ? compileExpression(returned.argument, top) : undefined;
  return { body, answer, keeps: [...top.assigned, ...top.declared.values()] };
}

/** Checks a whole plan before any of it runs. `given` are the variables that it starts with. */
export function compile(text: string, tools: ReadonlySet<string>, given: readonly Slot[]): Program {
  try {
    return programOf(text, tools, given);
  } catch (error) {
    throw error instanceof RangeError ? new PlanError(undefined, "The plan nests too deeply.") : error;
  }
}
