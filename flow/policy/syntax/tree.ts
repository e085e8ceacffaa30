import type { Json } from "../../json.ts";
import type { Confidentiality, Integrity } from "../../label.ts";
import type { ValueType } from "../../types/value-type.ts";
import type { Comparison, ConditionTerm, Format, Tool } from "../policy.ts";
import type { TextPosition } from "../problem.ts";

/** A policy as written, before its names are resolved. */
export type StatementSyntax = SourceSyntax | ToolSyntax | BudgetSyntax | FeedSyntax | RuleSyntax | ControlSyntax;

export interface NameSyntax extends TextPosition {
  readonly text: string;
  /** In quotes, `any`, `call` and `*` are names like any other. */
  readonly quoted: boolean;
}

/** Names with dots between them. `text` is the whole. */
export interface PathSyntax extends NameSyntax {
  readonly parts: readonly NameSyntax[];
}

export interface FieldSyntax {
  readonly path: PathSyntax;
  readonly integrity?: Integrity;
  readonly confidentiality?: Confidentiality;
  readonly type: ValueType;
  readonly writable: boolean;
}

/** What follows a source's colon, or `returns`. */
export interface ShapeSyntax {
  readonly format?: Format;
  readonly integrity: Integrity;
  readonly confidentiality: Confidentiality;
  readonly fields: readonly FieldSyntax[];
  readonly pinned?: readonly NameSyntax[];
  readonly readers?: readonly PathSyntax[];
}

export interface SourceSyntax {
  readonly kind: "source" | "list";
  readonly name: PathSyntax;
  readonly shape: ShapeSyntax;
}

export interface ParameterSyntax {
  readonly name: NameSyntax;
  readonly optional: boolean;
  readonly type: ValueType;
  readonly critical?: true;
  readonly recipients?: true;
}

export interface ToolClauses {
  is?: Tool["kind"];
  lookup?: boolean;
  errors?: Integrity;
  up?: Confidentiality;
  returns?: ShapeSyntax;
}

export interface ToolSyntax {
  readonly kind: "tool";
  readonly name: PathSyntax;
  readonly parameters: readonly ParameterSyntax[];
  readonly clauses: ToolClauses;
}

export interface BudgetSyntax {
  readonly kind: "budget";
  readonly at: TextPosition;
  readonly bits: number;
  readonly per: "element" | "run";
  readonly fromLists: boolean;
}

export interface FeedSyntax {
  readonly kind: "feed";
  readonly list: PathSyntax;
  readonly add: boolean;
  readonly remove: boolean;
  readonly change: readonly PathSyntax[];
}

export type ControlSyntax = RequireSyntax | LimitSyntax | OnceSyntax;

export interface RequireSyntax {
  readonly kind: "require";
  readonly earlier: PathSyntax;
  readonly tools: readonly PathSyntax[];
  /** `with id` has the one path on both sides. */
  readonly equal: readonly (readonly [PathSyntax, PathSyntax])[];
}

export interface LimitSyntax {
  readonly kind: "limit";
  readonly measure: "sum" | "count";
  /** Arguments for a sum, tools for a count. */
  readonly counted: readonly PathSyntax[];
  readonly most: LiteralSyntax;
  /** `run`, or a time. */
  readonly window: NameSyntax;
  readonly by: readonly PathSyntax[];
}

export interface OnceSyntax {
  readonly kind: "once";
  readonly tools: readonly PathSyntax[];
  readonly by: readonly PathSyntax[];
  readonly window?: NameSyntax;
}

export type RuleSyntax = FlowSyntax | TypedSyntax | ApproveSyntax;

export interface FlowSyntax {
  readonly kind: "allow" | "deny";
  readonly origins: readonly PathSyntax[];
  readonly unchanged: boolean;
  readonly targets: readonly PathSyntax[];
  readonly condition?: ConditionSyntax;
}

export interface TypedSyntax {
  readonly kind: "endorse" | "release";
  readonly targets: readonly PathSyntax[];
  readonly at: TextPosition;
  readonly as:
    | { readonly type: ValueType }
    | { readonly oneOf: readonly PathSyntax[]; readonly after?: readonly NameSyntax[] };
}

export interface ApproveSyntax {
  readonly kind: "approve";
  readonly targets: readonly PathSyntax[];
  readonly quorum: number;
  readonly group: NameSyntax;
  readonly within: NameSyntax;
  readonly passkeyOnly: boolean;
  readonly confirmations: readonly { readonly text: NameSyntax; readonly showing: readonly PathSyntax[] }[];
  readonly condition?: ConditionSyntax;
}

export interface SubjectSyntax {
  readonly argument: PathSyntax;
  readonly steps: ConditionTerm["steps"];
}

export interface LiteralSyntax extends TextPosition {
  readonly value: Json;
}

export type TestSyntax = { readonly subject: SubjectSyntax } & (
  | { readonly kind: "compare"; readonly operator: Comparison; readonly literal: LiteralSyntax }
  | { readonly kind: "relate"; readonly operator: Comparison; readonly other: SubjectSyntax }
  | { readonly kind: "in"; readonly literals: readonly LiteralSyntax[] }
  | { readonly kind: "one-of"; readonly sets: readonly PathSyntax[] }
  | { readonly kind: "none" }
);

export interface RelationSyntax {
  readonly kind: "some";
  readonly row: NameSyntax;
  readonly set: PathSyntax;
  readonly has: ConditionSyntax;
}

export type ConditionSyntax =
  | { readonly kind: "and" | "or"; readonly of: readonly ConditionSyntax[] }
  | { readonly kind: "not"; readonly of: ConditionSyntax }
  | RelationSyntax
  | TestSyntax;
