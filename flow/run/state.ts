import type { Event } from "../events/event.ts";
import type { ContentRef } from "../events/scalars.ts";
import type { OriginName, Source, Tool } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import type { ValueType } from "../types/value-type.ts";
import type { Provenance } from "./provenance.ts";

/** Nodes are known by the index of the event that made them, so a handle from another run names nothing here. */
interface Node extends Provenance {
  readonly index: number;
  readonly run: string;
}

export interface Value extends Node {
  readonly content: ContentRef;
  /** The attested value or field that this is, unchanged. */
  readonly exact?: OriginName;
  readonly fields?: Fields;
}

/** What it takes to label a part of an attested value by its own field, and not as the whole. */
export interface Fields {
  /** As declared when the value entered. */
  readonly source: Source;
  readonly node: number;
  /** How far along the declared fields this value lies. Empty for the whole. */
  readonly path: string;
  /** What joins every part: the call's arguments, and all that chose this part. */
  readonly carried: Provenance;
  /** The lookup that returned it, whose untrusted arguments a part may echo. */
  readonly lookup?: number;
  /** The call that returned it, whether a lookup or not. */
  readonly call?: number;
  /** It is untrusted whatever its call was given: the caller said so, or its digest is not pinned. */
  readonly isDoubted: boolean;
}

/** A plan, or a branch of one. */
export interface Plan extends Node {
  readonly branch?: { readonly plan: number; readonly condition: number };
}

/** One argument, or the decider, as the checks see it. */
export interface Input extends Provenance {
  readonly exact?: OriginName | undefined;
}

export interface Call extends Node {
  readonly decided: Event<"call.decided">;
  readonly decider: Provenance;
  readonly inputs: readonly Input[];
  /** As declared then. Absent for an undeclared tool. */
  readonly declared: Tool | undefined;
  finished:
    | { readonly index: number; readonly status: "ok" | "error"; readonly aborted?: true | undefined }
    | undefined;
}

export interface Request {
  readonly opened: Event<"request.opened">;
  readonly run: string;
  readonly signatures: Event<"request.signed">[];
  /** As its events leave it. Time and a new tree can end it without an event: see `statusOf`. */
  recorded: "open" | "approved" | "rejected" | "revoked" | "withdrawn" | "used" | "overtaken";
}

export interface Context extends Provenance {
  /** The event that added the last link, or null while nothing has been read. */
  readonly link: number | null;
}

export interface Run {
  readonly id: string;
  readonly opened: Event<"run.opened">;
  readonly parent: Run | undefined;
  context: Context;
  /** The calls that were last sent together, while no other command has come between. */
  together: { readonly context: Context; readonly count: number } | undefined;
  /** Each in the order of its events, for the indexes that grow with the run. */
  readonly attested: Value[];
  readonly read: Value[];
  /** What its model wrote with the context as the only decider, and so adds nothing to it when read back. */
  readonly said: Value[];
  closed: boolean;
}

/** A run family: a root run and all the child runs under it. They share one bit budget and one limit on values. */
export interface Family {
  readonly runs: Map<string, Run>;
  readonly values: Map<number, Value>;
  readonly plans: Map<number, Plan>;
  readonly calls: Map<number, Call>;
  readonly requests: Map<number, Request>;
  /** The same requests, oldest first: by tool, and by the first request for the same call. */
  readonly requestsByTool: Map<string, Request[]>;
  readonly requestsByCall: Map<number, Request[]>;
  /** Those that a signer has said no to. */
  readonly refused: Request[];
  /** The arguments that went out untrusted, oldest first. */
  readonly sent: (ContentRef & { readonly type: ValueType | undefined })[];
  /** By tool, in the order of their outcomes. */
  readonly succeeded: Map<string, Call[]>;
  bitsSpent: number;
  /** The part of `bitsSpent` that chose among the rows of trusted lists. */
  listBitsSpent: number;
}

export const initialFamily = (): Family => ({
  runs: new Map(),
  values: new Map(),
  plans: new Map(),
  calls: new Map(),
  requests: new Map(),
  requestsByTool: new Map(),
  requestsByCall: new Map(),
  refused: [],
  sent: [],
  succeeded: new Map(),
  bitsSpent: 0,
  listBitsSpent: 0,
});

export function requireRun(family: Family, id: string): Run {
  const run = family.runs.get(id);
  if (!run) throw new Refusal("not-found", "There is no such run.");
  return run;
}

/** The run itself, then its ancestors. */
export function runAndAncestors(run: Run): Run[] {
  return run.parent ? [run, ...runAndAncestors(run.parent)] : [run];
}

function visible<N extends Node>(nodes: ReadonlyMap<number, N>, run: Run, index: number, what: string): N {
  const node = nodes.get(index);
  if (node && (node.run === run.id || runAndAncestors(run).some(({ id }) => id === node.run))) return node;
  throw new Refusal("not-found", `This run has no such ${what}. Handles do not cross runs.`);
}

export const valueIn = (family: Family, run: Run, index: number): Value => visible(family.values, run, index, "value");

export const planIn = (family: Family, run: Run, index: number): Plan => visible(family.plans, run, index, "plan");

export function callIn(family: Family, run: Run, index: number): Call {
  const call = family.calls.get(index);
  if (call?.run !== run.id) throw new Refusal("not-found", "This run has no such call.");
  return call;
}

export function requestIn(family: Family, run: Run, index: number): Request {
  const request = family.requests.get(index);
  if (request?.run !== run.id) throw new Refusal("not-found", "This run has no such request.");
  return request;
}
