import { listElements } from "../content/fields.ts";
import type { Json } from "../json.ts";
import { compareAs } from "../types/compare.ts";
import { matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import type { Comparison, Condition, ConditionTerm, OriginName } from "./policy.ts";
import { applyStep, elementType, type Typed } from "./term.ts";

/** The call that a condition looks at. */
export interface ConditionScope {
  /** Undefined for an optional argument that was left out. */
  argument(name: string): Typed | undefined;
  /** Undefined where it cannot be told that the value is not among them. */
  isOneOf(sets: readonly OriginName[], type: ValueType, key: string): boolean | undefined;
}

type Test = Extract<Condition, { kind: "compare" | "in" | "one-of" }>;

const SATISFIES: Record<Comparison, (order: number) => boolean> = {
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
};

export const holds = (condition: Condition, scope: ConditionScope): boolean => comesOut(true, condition, scope);

/**
 * `not` is carried down to each item. So `not to in [a]` refuses a list with `a` anywhere in it, and what cannot be
 * compared comes out neither true nor false.
 */
function comesOut(wanted: boolean, condition: Condition, scope: ConditionScope): boolean {
  switch (condition.kind) {
    case "not":
      return comesOut(!wanted, condition.of, scope);
    case "and":
    case "or": {
      const check = (part: Condition) => comesOut(wanted, part, scope);
      return (condition.kind === "and") === wanted ? condition.of.every(check) : condition.of.some(check);
    }
    case "none": {
      const items = itemsOf(condition.subject, scope);
      return items !== undefined && (items.length === 0) === wanted;
    }
    default:
      return itemsOf(condition.subject, scope)?.every((item) => test(condition, item, scope) === wanted) ?? false;
  }
}

function itemsOf(subject: ConditionTerm, scope: ConditionScope): Typed[] | undefined {
  let value = scope.argument(subject.argument);
  if (value === undefined) return [];
  if (value.isUnread) return undefined;
  for (const step of subject.steps) value &&= applyStep(step, value);
  if (value === undefined) return undefined;
  const type = elementType(value.type);
  return listElements(value.content).map((content) => ({ type, content }));
}

function test(condition: Test, { type, content }: Typed, scope: ConditionScope): boolean | undefined {
  switch (condition.kind) {
    case "compare": {
      const order = compareAs(type, content, condition.literal);
      return order === undefined ? undefined : SATISFIES[condition.operator](order);
    }
    case "in": {
      const isDomain = condition.subject.steps.at(-1) === "domain";
      const orders = condition.literals.map((literal) =>
        isDomain && isSubdomain(content, literal) ? 0 : compareAs(type, content, literal),
      );
      if (orders.includes(0)) return true;
      return orders.includes(undefined) ? undefined : false;
    }
    case "one-of": {
      const key = matchKey(type, content);
      return key === undefined ? undefined : scope.isOneOf(condition.sets, type, key);
    }
  }
}

const isSubdomain = (domain: Json, pattern: Json): boolean =>
  String(pattern).startsWith("*.") && String(domain).endsWith(String(pattern).slice(1));
