import canonicalize from "canonicalize";
import type { CallFacts } from "../decide/check-call.ts";
import type { Argument, ArgumentFacts } from "../events/call.ts";
import type { Json } from "../json.ts";
import { isUntrusted } from "../label.ts";
import { type ConditionScope, holds } from "../policy/condition.ts";
import type { Rules, Tool } from "../policy/policy.ts";
import { type CallCommand, resolveCallInputs } from "../run/call-inputs.ts";
import { conform } from "../types/conform.ts";
import { matchKey } from "../types/match.ts";
import { toolUnder } from "../types/wide.ts";
import { seenIn } from "./seen-in.ts";
import { type Evidence, trustedSet } from "./trusted-set.ts";
import { typedFacts } from "./typed-facts.ts";
import { isUnread, toleratesUnread } from "./unread.ts";

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** The arguments that are declared and have their type, in the exact form that the tool is to run with. */
export function conformed(tool: Tool, passed: readonly Argument[], { scope, content }: Evidence): Map<string, Json> {
  const values = new Map<string, Json>();
  for (const argument of passed) {
    const parameter = argument.name === null ? undefined : tool.parameters.get(argument.name);
    const value = parameter && conform(parameter.type, content.get(argument.content));
    if (!parameter || value === undefined) continue;
    // By handle, the tool would get the stand-in itself.
    if (isUnread(scope, value) && (argument.value !== undefined || !toleratesUnread(parameter.type, value))) continue;
    values.set(parameter.name, value);
  }
  return values;
}

/** The same for every spelling of one call. */
function identityOf(tool: Tool, values: ReadonlyMap<string, Json>): string | undefined {
  const parts = [...tool.parameters.values()].map(({ name, type }) => {
    const value = values.get(name) ?? null;
    return matchKey(type, value) ?? value;
  });
  return canonicalize(parts);
}

function repeatedRequest(evidence: Evidence, tool: Tool, values: ReadonlyMap<string, Json>): number | undefined {
  const { scope, content } = evidence;
  const { family, run } = scope;
  if (family.requests.size === 0) return undefined;
  const identity = identityOf(tool, values);
  return [...family.requests.values()].findLast((request) => {
    const stored = family.calls.get(request.opened.body.call)?.decided.body;
    if (request.run !== run.id || stored?.tool !== tool.name) return false;
    const isKept = stored.arguments.every((argument) => content.find(argument.content) !== undefined);
    return isKept && identityOf(tool, conformed(tool, stored.arguments, evidence)) === identity;
  })?.opened.index;
}

export function examineCall(evidence: Evidence, command: CallCommand): CallFacts {
  const { scope } = evidence;
  const declared = command.tool === null ? undefined : scope.policy.tools.get(command.tool);
  const tool = declared && toolUnder(scope.rules, declared);
  if (!tool) return { arguments: command.arguments.map(() => ({ conforms: false })) };

  const values = conformed(tool, command.arguments, evidence);
  const conditionScope: ConditionScope = {
    argument(name) {
      const [parameter, value] = [tool.parameters.get(name), values.get(name)];
      if (!parameter || value === undefined) return undefined;
      return { type: parameter.type, content: value, isUnread: isUnread(scope, value) };
    },
    isOneOf(sets, type, key) {
      if (trustedSet(evidence, sets, type).find(key)) return true;
      // A run's own values withhold a match on any doubt, so only lists that are all there can show that there is none.
      return sets.every(({ source }) => evidence.lists.has(source)) ? false : undefined;
    },
  };
  const holding = ({ allow }: Rules) =>
    unlessEmpty(allow.filter(({ condition }) => condition && holds(condition, conditionScope)).map(({ line }) => line));

  const { inputs, context } = resolveCallInputs(scope, command);
  const facts = command.arguments.map(({ name, value: handle }, position): ArgumentFacts => {
    const parameter = name === null ? undefined : tool.parameters.get(name);
    const value = parameter && values.get(parameter.name);
    if (!parameter || value === undefined) return { conforms: false };

    const { rules, type, critical } = parameter;
    const endorsements = typedFacts(evidence, rules.endorse, type, value);
    const label = inputs[position]?.label;
    const isModelWritten = handle === undefined && command.choice.plan === undefined && command.resumes === undefined;
    const breaksHardRule = critical && label !== undefined && isUntrusted(label) && endorsements.length === 0;
    return {
      conforms: true,
      holds: holding(rules),
      typed: unlessEmpty([...endorsements, ...typedFacts(evidence, rules.release, type, value)]),
      seenIn: isModelWritten && breaksHardRule ? seenIn(evidence, parameter, value, context.link) : undefined,
    };
  });
  return {
    arguments: facts,
    decider: tool.call && { conforms: true, holds: holding(tool.call) },
    repeats: repeatedRequest(evidence, tool, values),
  };
}
