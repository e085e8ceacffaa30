import type { Json } from "../json.ts";
import type { Confidentiality, Label } from "../label.ts";
import type { ValueType } from "../types/value-type.ts";

/** A checked policy. Names are resolved and wildcards expanded, so a decision touches only its own rules. */
export interface Policy {
  /** Sources, lists and tools' results share one namespace, since each can be an origin. */
  readonly sources: ReadonlyMap<string, Source>;
  readonly tools: ReadonlyMap<string, Tool>;
  /** The rules on `plan.branch`: the types as which a plan's branch condition is endorsed. */
  readonly branchEndorsements: readonly TypedRule[];
  /** Every rule by its line, which is its id. */
  readonly rules: ReadonlyMap<number, Rule>;
  readonly bitsPerElement: number;
  readonly bitsPerRun: number;
}

export type Format = "text" | "json" | "yaml";

export interface Source {
  readonly kind: "source" | "list" | "result";
  readonly name: string;
  readonly line: number;
  readonly format: Format;
  /** The label of all that no field names. */
  readonly label: Label;
  /** The join of `label` and of every field's: the label of the value as a whole. */
  readonly whole: Label;
  /** By dotted path. A path passes through lists without naming them. */
  readonly fields: ReadonlyMap<string, Field>;
  /** If present, content whose SHA-256 (lowercase hex) is none of these is untrusted. */
  readonly pinned?: readonly string[];
}

export interface Field {
  readonly path: string;
  readonly type: ValueType;
  readonly label: Label;
  /** A tool or an outsider can write to it. It stays untrusted, and the policy accepts matches against it. */
  readonly writable: boolean;
}

export interface Tool {
  readonly name: string;
  readonly line: number;
  readonly clearance: Confidentiality;
  /** A lookup's result keeps its integrity whatever the arguments, but for what it echoes. */
  readonly lookup: boolean;
  /** The general capability that the policy declares it to be. No agent can propose to be given one. */
  readonly kind?: "bash" | "repl" | "write" | "edit" | "subagent";
  readonly result: Source;
  /** `errors trusted`: its errors quote no stranger, and so have its result's label. */
  readonly trustsErrors?: true;
  readonly parameters: ReadonlyMap<string, Parameter>;
  /** The rules on `TOOL.call`, the decider. Absent unless a rule names it; `TOOL.*` does not. */
  readonly call?: Rules;
}

export interface Parameter {
  readonly name: string;
  readonly type: ValueType;
  readonly optional: boolean;
  readonly critical: boolean;
  readonly rules: Rules;
}

/** The rules on one argument, each list in the order of the text. */
export interface Rules {
  readonly allow: readonly AllowRule[];
  readonly deny: readonly DenyRule[];
  readonly endorse: readonly TypedRule[];
  readonly release: readonly TypedRule[];
  readonly approve: readonly ApproveRule[];
}

/** A source, a list or a tool's result, or one declared field of it. */
export interface OriginName {
  readonly source: string;
  readonly field?: string;
}

interface Statement {
  readonly line: number;
  /** As written, on one line and without comments. */
  readonly text: string;
}

export interface AllowRule extends Statement {
  readonly kind: "allow";
  readonly from: "any" | readonly OriginName[];
  /** `~>`: the argument is that value or a field of it, unchanged. */
  readonly unchanged: boolean;
  readonly condition?: Condition;
}

export interface DenyRule extends Statement {
  readonly kind: "deny";
  readonly from: "any" | readonly OriginName[];
}

/** `endorse … as …` or `release … as …`. On a list argument it applies to each element. */
export interface TypedRule extends Statement {
  readonly kind: "endorse" | "release";
  readonly as: { readonly type: ValueType } | { readonly oneOf: readonly OriginName[] };
}

export interface ApproveRule extends Statement {
  readonly kind: "approve";
  readonly quorum: number;
  readonly group: string;
  readonly withinMs: number;
  /** Refuses signatures by keys that are kept in a browser. */
  readonly passkeyOnly: boolean;
  /** What each signer ticks and signs. `showing` names the fields of a list to show beside it. */
  readonly confirmations: readonly { readonly text: string; readonly showing: readonly OriginName[] }[];
}

export type Rule = AllowRule | DenyRule | TypedRule | ApproveRule;

export type Condition =
  | { readonly kind: "and" | "or"; readonly of: readonly Condition[] }
  | { readonly kind: "not"; readonly of: Condition }
  | { readonly kind: "compare"; readonly subject: ConditionTerm; readonly operator: Comparison; readonly literal: Json }
  | { readonly kind: "in"; readonly subject: ConditionTerm; readonly literals: readonly Json[] }
  | { readonly kind: "one-of"; readonly subject: ConditionTerm; readonly sets: readonly OriginName[] }
  | { readonly kind: "none"; readonly subject: ConditionTerm };

export type Comparison = "<" | "<=" | ">" | ">=" | "==" | "!=";

/** An argument of the same call, seen through steps such as `domain of links in body`, innermost first. */
export interface ConditionTerm {
  readonly argument: string;
  readonly steps: readonly ("links" | "domain" | "length")[];
}
