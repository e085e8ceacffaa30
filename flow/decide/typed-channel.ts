import type { TypedFact } from "../events/value.ts";
import { type BudgetsInForce, findBudgets } from "../policy/budgets.ts";
import type { TypedRule } from "../policy/policy.ts";
import type { Scope } from "../run/scope.ts";

/** The run's bits while one command is being decided. */
export interface Budget {
  readonly limits: BudgetsInForce;
  readonly spent: number;
  /** The part of `spent` that went on choices from lists. */
  readonly spentOnLists: number;
}

export const remainingBudget = ({ policy, rules, family }: Scope): Budget => ({
  limits: findBudgets(policy, rules),
  spent: family.bitsSpent,
  spentOnLists: family.listBitsSpent,
});

export const costInBits = ({ bits, elements }: TypedFact): number => bits * elements;

/** The part of the cost that is for choosing among the rows of lists. */
export const costOfRows = ({ bits, fromLists }: TypedFact): number => bits * (fromLists?.elements ?? 0);

export const spend = ({ limits, spent, spentOnLists }: Budget, fact: TypedFact): Budget => ({
  limits,
  spent: spent + costInBits(fact),
  spentOnLists: spentOnLists + costOfRows(fact),
});

/** What costs nothing fits even where a later policy has lowered the limit below what was spent. */
const fits = (cost: number, spent: number, most: number): boolean => cost <= Math.max(most - spent, 0);

function isAffordable(fact: TypedFact, { limits, spent, spentOnLists }: Budget): boolean {
  const { bits, elements, fromLists } = fact;
  const isNarrow = fromLists
    ? bits <= limits.listsPerElement && (fromLists.elements === elements || fromLists.otherBits <= limits.perElement)
    : bits <= limits.perElement;
  const [cost, ofRows] = [costInBits(fact), costOfRows(fact)];
  if (limits.isShared) return isNarrow && fits(cost, spent, limits.perRun);
  return (
    isNarrow &&
    fits(ofRows, spentOnLists, limits.listsPerRun) &&
    fits(cost - ofRows, spent - spentOnLists, limits.perRun)
  );
}

/** The cheapest of these rules that the value passes, or that one passes but the budget does not reach. */
export function cheapestTyped(
  rules: readonly TypedRule[],
  facts: readonly TypedFact[] | undefined,
  budget: Budget,
): TypedFact | "over-budget" | undefined {
  const passed = (facts ?? []).filter((fact) => rules.some(({ line }) => line === fact.rule));
  if (passed.length === 0) return undefined;
  const affordable = passed.filter((fact) => isAffordable(fact, budget));
  // Other bits are far scarcer than those for lists, so they are spared first.
  const scarce = (fact: TypedFact) => (budget.limits.isShared ? 0 : costInBits(fact) - costOfRows(fact));
  return affordable.sort((a, b) => scarce(a) - scarce(b) || costInBits(a) - costInBits(b))[0] ?? "over-budget";
}
