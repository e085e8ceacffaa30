import { getField, type Json, type JsonObject } from "../json.ts";
import { commonType, compareAs, lookAlikeKey, relationKey } from "../types/compare.ts";
import { isFreeText } from "../types/fold.ts";
import { matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import { type Case, isLeftOut, listCases, listItems } from "./cases.ts";
import type { Comparison, Condition, ConditionTerm, OriginName, Relation } from "./policy.ts";
import { listTerms, type Typed } from "./term.ts";

/** A value that a row must have in a column, or one that looks like it. */
export interface Cell {
  readonly column: string;
  readonly type: ValueType;
  readonly key: string;
}

/** The call that a condition looks at. */
export interface ConditionScope {
  /** Undefined for an optional argument that was left out. */
  argument(name: string): Typed | undefined;
  /** Undefined where it cannot be told that the value is not among them. */
  isOneOf(sets: readonly OriginName[], type: ValueType, key: string): boolean | undefined;
  /** Present if texts that look alike are not known to differ. */
  readonly resemblesRow?: ((sets: readonly OriginName[], type: ValueType, key: string) => boolean) | undefined;
  /** The rows that have all these cells, and whether there can be no other. */
  findRows(
    relation: Relation,
    cells: readonly Cell[],
  ): { readonly rows: readonly JsonObject[]; readonly isAll: boolean };
}

/** The rows and elements that one condition may try. Past them it is neither true nor false. */
export const MOST_TRIES = 20_000;

interface Trial {
  readonly scope: ConditionScope;
  /** For approval tiers: an amount in another currency is above every bound, and a list is as high as its highest. */
  readonly roundsUp: boolean;
  /** For denies and tiers: a value that is left out is within no bound, since the tool may choose one of its own. */
  readonly doubtsOmitted: boolean;
  tries: number;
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

const judge =
  (wanted: boolean, reading: Pick<Trial, "roundsUp" | "doubtsOmitted">) =>
  (condition: Condition, scope: ConditionScope): boolean =>
    comesOut(wanted, condition, scope, { scope, ...reading, tries: 0 });

/** It is known to be true. */
export const holds = judge(true, { roundsUp: false, doubtsOmitted: false });
/** It is known to be false. */
export const fails = judge(false, { roundsUp: false, doubtsOmitted: true });
/** The call is within an approval tier. A tier for small sums never takes in a sum of unknown size. */
export const reaches = judge(true, { roundsUp: true, doubtsOmitted: true });

/**
 * `not` is carried down to each item. So `not to in [a]` refuses a list with `a` anywhere in it, and what cannot be
 * compared comes out neither true nor false.
 */
function comesOut(wanted: boolean, condition: Condition, view: Case, trial: Trial): boolean {
  switch (condition.kind) {
    case "not":
      return comesOut(!wanted, condition.of, view, trial);
    case "and":
    case "or": {
      const check = (part: Condition) => comesOut(wanted, part, view, trial);
      return (condition.kind === "and") === wanted ? condition.of.every(check) : condition.of.some(check);
    }
    case "none": {
      const items = listItems(condition.subject, view);
      return items !== undefined && (items.length === 0) === wanted;
    }
    case "relate":
      return inEveryCase(condition, view, trial, (one) => relates(wanted, condition, one, trial));
    case "some":
      return inEveryCase(condition, view, trial, (one) => hasRow(wanted, condition, one, trial));
    default: {
      const items = listItems(condition.subject, view);
      // An empty cell is not known, unlike an argument that was left out.
      if (!items || (condition.subject.column && getField(view.row, condition.subject.argument) === undefined))
        return false;
      const outcomes = (item: Typed) => test(wanted, condition, item, trial.scope);
      const isLowerBound = condition.kind === "compare" && condition.operator.startsWith(wanted ? ">" : "<");
      if (trial.doubtsOmitted && isBoundOnArgument(condition) && isLeftOut(condition.subject, view))
        return trial.roundsUp && isLowerBound;
      if (trial.roundsUp && isLowerBound && items.length > 0) return items.some((item) => outcomes(item) !== !wanted);
      return items.every((item) => outcomes(item) === wanted);
    }
  }
}

const isBoundOnArgument = (condition: Test): boolean =>
  condition.kind === "compare" &&
  /[<>]/.test(condition.operator) &&
  !condition.subject.column &&
  condition.subject.steps.length === 0;

/** As `compareAs`, but two texts that only look alike cannot be compared. */
function compareWarily(type: ValueType, a: Json, b: Json): number | undefined {
  const order = compareAs(type, a, b);
  return order && lookAlikeKey(type, a) === lookAlikeKey(type, b) ? undefined : order;
}

function inEveryCase(condition: Condition, view: Case, trial: Trial, check: (one: Case) => boolean): boolean {
  for (const one of listCases(listTerms(condition), view)) if (++trial.tries > MOST_TRIES || !check(one)) return false;
  return true;
}

/** A side that has no value cannot be compared: leaving an argument out must not get round a relation. */
function relates(
  wanted: boolean,
  { subject, operator, other }: Extract<Condition, { kind: "relate" }>,
  view: Case,
  trial: Trial,
): boolean {
  const [left, right] = [listItems(subject, view), listItems(other, view)];
  if (!left?.length || !right?.length) return false;
  trial.tries += left.length * right.length - 1;
  if (trial.tries > MOST_TRIES) return false;
  return left.every((a) =>
    right.every((b) => {
      const type = commonType(a.type, b.type);
      const key = type && relationKey(type, a.content);
      const isSame = type && key !== undefined && key === relationKey(type, b.content);
      const order = isSame ? 0 : type && compareWarily(type, a.content, b.content);
      return order !== undefined && SATISFIES[operator](order) === wanted;
    }),
  );
}

/** The `ROW.COLUMN == ARGUMENT` that every fitting row meets. Rows are looked up by these. */
export function listEqualities(condition: Condition): { column: ConditionTerm; argument: ConditionTerm }[] {
  if (condition.kind === "and") return condition.of.flatMap(listEqualities);
  if (condition.kind !== "relate" || condition.operator !== "==") return [];
  const { subject, other } = condition;
  const [column, argument] = subject.column ? [subject, other] : [other, subject];
  return column.column && column.steps.length === 0 && !argument.column ? [{ column, argument }] : [];
}

function hasRow(wanted: boolean, relation: Relation, view: Case, trial: Trial): boolean {
  const cells: Cell[] = [];
  for (const { column, argument } of listEqualities(relation.has)) {
    const [item] = listItems(argument, view) ?? [];
    const type = item && column.column && commonType(column.column, item.type);
    const key = type && lookAlikeKey(type, item.content);
    if (!type || key === undefined) return false;
    cells.push({ column: column.argument, type, key });
  }
  const { rows, isAll } = trial.scope.findRows(relation, cells);
  for (const row of rows) {
    if (++trial.tries > MOST_TRIES) return false;
    if (comesOut(wanted, relation.has, { ...view, row }, trial) === wanted) return wanted;
  }
  return !wanted && isAll;
}

function test(wanted: boolean, condition: Test, { type, content }: Typed, scope: ConditionScope): boolean | undefined {
  const compare = scope.resemblesRow && isFreeText(type) ? compareWarily : compareAs;
  switch (condition.kind) {
    case "compare": {
      const order = compare(type, content, condition.literal);
      return order === undefined ? undefined : SATISFIES[condition.operator](order);
    }
    case "in": {
      const isDomain = condition.subject.steps.at(-1) === "domain";
      const orders = condition.literals.map((literal) =>
        isDomain && isSubdomain(content, literal) ? 0 : compare(type, content, literal),
      );
      if (orders.includes(0)) return true;
      return orders.includes(undefined) ? undefined : false;
    }
    case "one-of": {
      const key = matchKey(type, content);
      if (key === undefined) return undefined;
      const isAmong = scope.isOneOf(condition.sets, type, key);
      return isAmong === false && !wanted && scope.resemblesRow?.(condition.sets, type, key) ? undefined : isAmong;
    }
  }
}

const isSubdomain = (domain: Json, pattern: Json): boolean =>
  String(pattern).startsWith("*.") && String(domain).endsWith(String(pattern).slice(1));
