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
  /** The `limit N bits` statements, as written. */
  readonly budgets: readonly Budget[];
  /** The `feed` statements, by their lists. */
  readonly feeds: ReadonlyMap<string, Feed>;
}

/** What a list's feed may do with no signature. */
export interface FeedRights {
  readonly add: boolean;
  readonly remove: boolean;
  /** Columns. */
  readonly change: readonly string[];
}

export interface Feed extends FeedRights, Statement {}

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
  /** The fields that name who may read it. They lie side by side in one record. */
  readonly readers?: readonly Field[];
}

export interface Field {
  readonly path: string;
  readonly type: ValueType;
  readonly label: Label;
  /** A tool or an outsider can write to it. It stays untrusted, and the policy accepts matches against it. */
  readonly writable: boolean;
  /** Each `*` in its path stands for every key of a map. */
  readonly anyKey?: true;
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
  /** What a call must meet as a whole: its readers first, then the statements in the order of the text. */
  readonly controls: readonly Control[];
}

export interface Parameter {
  readonly name: string;
  readonly type: ValueType;
  readonly optional: boolean;
  readonly critical: boolean;
  readonly rules: Rules;
  /** Present if a field of it is critical or has a rule of its own. It is then checked part by part. */
  readonly parts?: readonly Part[];
}

/** A field of an argument, checked like an argument. Its rules include those that end at what lies around it. */
export interface Part {
  /** With its argument's: `payout.iban`. */
  readonly name: string;
  readonly path: ArgumentPath;
  /** A list of the field's type, if the path passes through a list or a map. */
  readonly type: ValueType;
  readonly critical: boolean;
  readonly rules: Rules;
}

/** An argument, or a field inside it. It passes through lists by itself. A map has the fields `*` and `keys`. */
export interface ArgumentPath {
  readonly argument: string;
  readonly fields?: readonly string[];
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
  /** The rule holds unless this is known to be false. */
  readonly condition?: Condition;
}

/** `endorse … as …` or `release … as …`. On a list argument it applies to each element. */
export interface TypedRule extends Statement {
  readonly kind: "endorse" | "release";
  readonly as:
    | { readonly type: ValueType }
    /** With `after`, a prompt offers only what directly follows one of these phrases. */
    | { readonly oneOf: readonly OriginName[]; readonly after?: readonly string[] };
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
  /** Its quorum is needed unless this is known to be false. */
  readonly condition?: Condition;
}

/** `require A before B`. It is filed under B. */
export interface RequireRule extends Statement {
  readonly kind: "require";
  readonly earlier: string;
  readonly equal: readonly { readonly earlier: ArgumentPath; readonly later: ArgumentPath }[];
}

/** The run with all its child runs, or the time that ends at the decision. */
export type Window = { readonly per: "run" } | { readonly per: "time"; readonly ms: number };

/** `limit sum of …` or `limit count of …`. All the tools that it names draw on one total. */
export interface LimitRule extends Statement {
  readonly kind: "limit";
  /** By tool: what is added up, or null where calls are counted. Its path may pass through lists. */
  readonly counts: Readonly<Record<string, ArgumentPath | null>>;
  /** A number, or an amount such as `20000.00 EUR`. */
  readonly most: number | string;
  readonly window: Window;
  /** Each is one plain value of the same kind in each tool, and may have been left out. */
  readonly by: readonly ArgumentPath[];
}

/** `once T by …`. All the tools that it names share its keys. Without a window it holds for good. */
export interface OnceRule extends Statement {
  readonly kind: "once";
  readonly tools: readonly string[];
  /** As in a limit. */
  readonly by: readonly ArgumentPath[];
  readonly window?: Window;
}

/** A tool's `recipients`. It is no statement, so its line is the tool's. */
export interface ReadersControl extends Statement {
  readonly kind: "readers";
  readonly recipients: readonly ArgumentPath[];
}

export type Control = RequireRule | LimitRule | OnceRule | ReadersControl;

/** `limit N bits per element` or `per run`. With `from lists` it is for choices among the rows of lists. */
export interface Budget extends Statement {
  readonly bits: number;
  readonly per: "element" | "run";
  readonly fromLists: boolean;
}

/** A rule that ends at arguments. */
export type FlowRule = AllowRule | DenyRule | TypedRule | ApproveRule;

export type Rule = FlowRule | RequireRule | LimitRule | OnceRule;

export type Condition =
  | { readonly kind: "and" | "or"; readonly of: readonly Condition[] }
  | { readonly kind: "not"; readonly of: Condition }
  | { readonly kind: "compare"; readonly subject: ConditionTerm; readonly operator: Comparison; readonly literal: Json }
  | { readonly kind: "in"; readonly subject: ConditionTerm; readonly literals: readonly Json[] }
  | { readonly kind: "one-of"; readonly subject: ConditionTerm; readonly sets: readonly OriginName[] }
  | { readonly kind: "none"; readonly subject: ConditionTerm }
  | {
      readonly kind: "relate";
      readonly subject: ConditionTerm;
      readonly operator: Comparison;
      readonly other: ConditionTerm;
    }
  | Relation;

/** `some ROW in SET has (…)`. The set's `field` is where its records lie in a result, and is itself not declared. */
export interface Relation {
  readonly kind: "some";
  readonly set: OriginName;
  readonly has: Condition;
}

export type Comparison = "<" | "<=" | ">" | ">=" | "==" | "!=";

/** An argument of the same call, seen through steps such as `domain of links in body`, innermost first. */
export interface ConditionTerm extends ArgumentPath {
  /** Present inside a relation, where `argument` is a column of the row, of this type. */
  readonly column?: ValueType;
  readonly steps: readonly ("links" | "domain" | "length")[];
}
