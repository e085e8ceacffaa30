import type { Json } from "../../flow/json.ts";
import type { ValueType } from "../../flow/types/value-type.ts";
import type { Operation } from "../../flow/wire/operation.ts";

/** One declaration. Two variables of one name, in different blocks, are two slots. */
export interface Slot {
  readonly name: string;
  readonly type: string;
  readonly isMutable: boolean;
}

export type Expression =
  | { readonly kind: "literal"; readonly content: Json }
  | { readonly kind: "variable"; readonly slot: Slot }
  | { readonly kind: "compute"; readonly operation: Operation; readonly operands: readonly Expression[] }
  | { readonly kind: "call"; readonly tool: string; readonly arguments: readonly (readonly [string, Expression])[] }
  | { readonly kind: "ask"; readonly about: Expression; readonly question: string; readonly type: ValueType }
  | { readonly kind: "choose"; readonly test: Expression; readonly yes: Expression; readonly no: Expression };

export const literal = (content: Json): Expression => ({ kind: "literal", content });
export const compute = (operation: Operation, ...operands: Expression[]): Expression => ({
  kind: "compute",
  operation,
  operands,
});

interface Branching {
  /** The outer variables that it could assign. They depend on its condition whether or not it does. */
  readonly assigns: readonly Slot[];
}

export type Statement =
  | { readonly kind: "set"; readonly slot: Slot; readonly value: Expression }
  | { readonly kind: "do"; readonly value: Expression }
  | (Branching & { readonly kind: "if"; readonly test: Expression; readonly yes: Block; readonly no: Block })
  | (Branching & { readonly kind: "for"; readonly slot: Slot; readonly list: Expression; readonly body: Block });

export type Block = readonly Statement[];

export interface Program {
  readonly body: Block;
  readonly answer: Expression | undefined;
  /** The top-level variables that it declares or assigns, which outlast it. */
  readonly keeps: readonly Slot[];
}

/** The plan's text is outside the language. It depends on that text alone, so the planner may be told in full. */
export class PlanError extends Error {
  constructor(at: { readonly loc?: { start: { line: number } } | null | undefined } | undefined, message: string) {
    super(at?.loc ? `Line ${at.loc.start.line}: ${message}` : message);
    this.name = "PlanError";
  }
}
