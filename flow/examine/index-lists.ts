import { listEqualities } from "../policy/condition.ts";
import { itemTypeAt, listTargets } from "../policy/paths.ts";
import type { Condition, ConditionTerm, OriginName, Policy, Tool } from "../policy/policy.ts";
import { elementType, listTests, typeAfter } from "../policy/term.ts";
import type { Rules } from "../rules.ts";
import { commonType } from "../types/compare.ts";
import type { ValueType } from "../types/value-type.ts";
import { toolUnder, typeUnder } from "../types/wide.ts";
import type { Lists } from "./content.ts";
import { buildIndex, type Indexing } from "./list-index.ts";
import { listProbes } from "./look-alikes.ts";
import { indexByColumns } from "./rows.ts";
import { indexKeys } from "./trusted-set.ts";

type Lookup = readonly [list: string, Indexing<unknown>];

export function findItemType(tool: Tool, term: ConditionTerm): ValueType | undefined {
  let type = term.column ?? itemTypeAt(tool, term);
  for (const step of term.steps) type &&= typeAfter(step, type);
  return type && elementType(type);
}

const hasNegation = (condition: Condition): boolean =>
  condition.kind === "not" ||
  (condition.kind === "some" ? hasNegation(condition.has) : "of" in condition && condition.of.some(hasNegation));

function* listLookups(policy: Policy, rules: Rules, tool: Tool): Generator<Lookup> {
  function* inSets(sets: readonly OriginName[], type: ValueType | undefined, mayBar = false): Generator<Lookup> {
    for (const set of sets) {
      const source = policy.sources.get(set.source);
      if (!source || !type) continue;
      yield [set.source, indexKeys(source, set.field, type, rules)];
      for (const [indexing] of mayBar ? listProbes(source, set, type, rules) : []) yield [set.source, indexing];
    }
  }
  function* inCondition(condition: Condition, mayBar: boolean): Generator<Lookup> {
    for (const test of listTests(condition)) {
      if (test.kind === "one-of") yield* inSets(test.sets, findItemType(tool, test.subject), mayBar);
      if (test.kind !== "some") continue;
      const columns = listEqualities(test.has).flatMap(({ column, argument }) => {
        const passed = findItemType(tool, argument);
        const type = passed && column.column && commonType(column.column, passed);
        return type ? { column: column.argument, type } : [];
      });
      if (columns.length > 0) yield [test.set.source, indexByColumns(columns)];
    }
  }

  const targets = listTargets(tool);
  for (const { type, rules: own } of targets) {
    for (const { as } of [...own.endorse, ...own.release]) {
      if ("oneOf" in as) yield* inSets(as.oneOf, elementType(typeUnder(rules, type)));
    }
  }
  const filed = [...targets.map((target) => target.rules), ...(tool.call ? [tool.call] : [])];
  for (const { kind, condition } of new Set(
    filed.flatMap(({ allow, deny, approve }) => [...allow, ...deny, ...approve]),
  )) {
    if (condition) yield* inCondition(condition, kind !== "allow" || hasNegation(condition));
  }
}

/** A shorter list is indexed by the first call that needs it, in a few milliseconds. */
const LONG_LIST = 1000;

/** Builds what the policy will look up in its long lists, one row for each step, so that no decision has to. */
export function* indexLists(policy: Policy, rules: Rules, lists: Lists): Generator<void> {
  if (![...lists.values()].some((rows) => rows.length >= LONG_LIST)) return;
  for (const tool of policy.tools.values()) {
    for (const [list, indexing] of listLookups(policy, rules, toolUnder(rules, tool))) {
      const rows = lists.get(list);
      if (rows) yield* buildIndex(rows, indexing);
    }
  }
}
