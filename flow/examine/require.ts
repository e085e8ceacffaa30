import type { ControlFact } from "../events/control.ts";
import { itemsAt, itemTypeAt } from "../policy/paths.ts";
import type { RequireRule } from "../policy/policy.ts";
import type { Typed } from "../policy/term.ts";
import type { Call } from "../run/state.ts";
import { commonType } from "../types/compare.ts";
import { matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import { toolUnder } from "../types/wide.ts";
import { conformed } from "./conformed.ts";
import type { ControlledCall } from "./controls.ts";
import type { Evidence } from "./trusted-set.ts";

/** The calls of one tool that succeeded, by what they were given. It takes in each call once. */
export interface SuccessIndex {
  taken: number;
  readonly calls: Map<string, number>;
}

/** One key for each element, since only a lone pair may be of lists. Undefined stands for one that matches nothing. */
function listKeys(sides: readonly (readonly Typed[])[], types: readonly ValueType[]): (string | undefined)[] {
  const [first = [], ...others] = sides;
  return first.map((item) => {
    const items = [item, ...others.map(([only]) => only)];
    const keys = types.map((type, at) => items[at] && matchKey(type, items[at].content));
    return keys.includes(undefined) ? undefined : JSON.stringify(keys);
  });
}

function keysOfCall(
  { declared, decided }: Call,
  { equal }: RequireRule,
  types: readonly ValueType[],
  evidence: Evidence,
) {
  const kept = decided.body.arguments.filter((argument) => evidence.content.has(argument.content));
  if (!declared) return [];
  const values = conformed(toolUnder(evidence.scope.rules, declared), kept, evidence);
  return listKeys(
    equal.map(({ earlier }) => itemsAt(declared, values, earlier)),
    types,
  );
}

/** A child run's calls count, as they do for the bit budget: a task may be split between agents. */
export function examineRequire(evidence: Evidence, rule: RequireRule, { tool, values }: ControlledCall): ControlFact {
  const { scope, content } = evidence;
  const succeeded = scope.family.succeeded.get(rule.earlier) ?? [];
  const fact = (earlier: number | undefined) => ({ rule: rule.line, met: earlier !== undefined, earlier });
  if (rule.equal.length === 0) return fact(succeeded[0]?.index);

  const sides = rule.equal.map(({ later }) => itemsAt(tool, values, later));
  const types = rule.equal.flatMap(({ earlier }, at) => {
    const [was, now] = [itemTypeAt(scope.policy.tools.get(rule.earlier), earlier), sides[at]?.[0]?.type];
    return (was && now && commonType(was, now)) ?? [];
  });
  // An argument that was left out equals nothing.
  if (types.length < sides.length) return fact(undefined);

  const name = JSON.stringify([rule.earlier, rule.equal.map(({ earlier }) => earlier), types.map(({ kind }) => kind)]);
  const index = content.successIndexes.get(name) ?? { taken: 0, calls: new Map<string, number>() };
  content.successIndexes.set(name, index);
  for (const call of succeeded.slice(index.taken)) {
    for (const key of keysOfCall(call, rule, types, evidence)) if (key !== undefined) index.calls.set(key, call.index);
    index.taken++;
  }

  const found = listKeys(sides, types).map((key) => index.calls.get(key ?? ""));
  return fact(found.includes(undefined) ? undefined : found[0]);
}
