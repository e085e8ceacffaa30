import canonicalize from "canonicalize";
import type { CallFacts } from "../decide/check-call.ts";
import type { Argument } from "../events/call.ts";
import type { Json } from "../json.ts";
import type { Tool } from "../policy/policy.ts";
import { firstAsking } from "../run/same-call.ts";
import type { Scope } from "../run/scope.ts";
import type { Request } from "../run/state.ts";
import { matchKey } from "../types/match.ts";
import { conformed } from "./conformed.ts";
import type { Evidence } from "./trusted-set.ts";

export type Repeated = Pick<CallFacts, "repeats" | "asked">;

/** A family's requests for one tool, by the identity of their calls. It takes in each request once. */
export interface RequestIndex {
  taken: number;
  readonly requests: Map<string, Request[]>;
  /** Those whose arguments were not all there. A replay can meet them again, where a later event restates them. */
  unread: Request[];
}

/** The same for every spelling of one call. */
export function identifyCall(tool: Tool, values: ReadonlyMap<string, Json>): string {
  const parts = [...tool.parameters.values()].map(({ name, type }) => {
    const value = values.get(name) ?? null;
    return matchKey(type, value) ?? value;
  });
  return `${tool.name} ${canonicalize(parts)}`;
}

function findKeptArguments({ scope, content }: Evidence, { opened }: Request): readonly Argument[] | undefined {
  const passed = scope.family.calls.get(opened.body.call)?.decided.body.arguments;
  return passed?.every((argument) => content.has(argument.content)) ? passed : undefined;
}

function catchUp(evidence: Evidence, tool: Tool, asked: readonly Request[]): RequestIndex {
  const { scope, content } = evidence;
  // What makes two calls the same is the types that their arguments have now.
  const types = [...tool.parameters.values()].map(({ name, type }) => [name, type]);
  const name = JSON.stringify([scope.rules.version, tool.name, types]);
  const index: RequestIndex = content.requestIndexes.get(name) ?? { taken: 0, requests: new Map(), unread: [] };
  content.requestIndexes.set(name, index);
  function take(request: Request): boolean {
    const passed = findKeptArguments(evidence, request);
    if (!passed) return false;
    const identity = identifyCall(tool, conformed(tool, passed, evidence));
    if (!index.requests.get(identity)?.push(request)) index.requests.set(identity, [request]);
    return true;
  }
  index.unread = index.unread.filter((request) => !take(request));
  for (const request of asked.slice(index.taken)) {
    if (!take(request)) index.unread.push(request);
    index.taken++;
  }
  return index;
}

/** `own` is the latest request for the call in its own run, and `any` the latest in its family. */
export const toRepeated = ({ family, rules }: Scope, own: Request | undefined, any = own): Repeated => ({
  repeats: own?.opened.index,
  asked: any && rules.requestsHoldInEveryMode ? firstAsking(family, own ?? any) : undefined,
});

/** The requests that were opened for this very call. */
export function findRepeated(evidence: Evidence, tool: Tool, identity: string): Repeated | undefined {
  const { scope } = evidence;
  const asked = scope.family.requestsByTool.get(tool.name);
  const same = (asked && catchUp(evidence, tool, asked).requests.get(identity))
    ?.filter((request) => findKeptArguments(evidence, request))
    .sort((a, b) => a.opened.index - b.opened.index);
  const own = same?.findLast((request) => request.run === scope.run.id);
  return same && toRepeated(scope, own, same.at(-1));
}
