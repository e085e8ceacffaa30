import { listTargets } from "../policy/paths.ts";
import type { OriginName } from "../policy/policy.ts";
import { elementType, listTests } from "../policy/term.ts";
import type { Scope } from "../run/scope.ts";
import type { Value } from "../run/state.ts";
import type { ValueType } from "../types/value-type.ts";
import { toolUnder, typeUnder } from "../types/wide.ts";
import { findItemType } from "./index-lists.ts";
import { type Evidence, findMatchIndex } from "./trusted-set.ts";

type Lookup = readonly [sets: readonly OriginName[], type: ValueType, after?: readonly string[] | undefined];

/** Each `one of` of the policy, in a typed rule or in a condition. */
function* listLookups({ policy, rules }: Scope): Generator<Lookup> {
  for (const declared of policy.tools.values()) {
    const tool = toolUnder(rules, declared);
    for (const { type, rules: own } of listTargets(tool)) {
      for (const { as } of [...own.endorse, ...own.release]) {
        if ("oneOf" in as) yield [as.oneOf, elementType(typeUnder(rules, type)), as.after];
      }
      for (const { condition } of [...own.allow, ...own.deny, ...own.approve]) {
        for (const test of condition ? listTests(condition) : []) {
          const itemType = test.kind === "one-of" && findItemType(tool, test.subject);
          if (itemType) yield [test.sets, itemType];
        }
      }
    }
  }
}

/** Whether some `one of` names the value's source. */
export function isIndexed(scope: Scope, { fields }: Value): boolean {
  if (!fields || fields.source.kind === "list") return false;
  for (const [sets] of listLookups(scope)) if (sets.some(({ source }) => source === fields.source.name)) return true;
  return false;
}

/** Takes a run's values into the indexes that its calls will ask, so that no call has to wait for that. */
export function indexAttested(evidence: Evidence): void {
  for (const [sets, type, after] of listLookups(evidence.scope)) findMatchIndex(evidence, sets, type, after);
}
