import type { TypedFact } from "../events/value.ts";
import type { TypedRule } from "../policy/policy.ts";
import type { Scope } from "../run/scope.ts";

/** What is left of the run's bits while one command is being decided. */
export interface Budget {
  readonly perElement: number;
  readonly left: number;
}

export const remainingBudget = ({ policy, family }: Scope): Budget => ({
  perElement: policy.bitsPerElement,
  left: policy.bitsPerRun - family.bitsSpent,
});

export const costInBits = ({ bits, elements }: TypedFact): number => bits * elements;

/** The cheapest of these rules that the value passes, or that one passes but the budget does not reach. */
export function cheapestTyped(
  rules: readonly TypedRule[],
  facts: readonly TypedFact[] | undefined,
  budget: Budget,
): TypedFact | "over-budget" | undefined {
  const passed = (facts ?? []).filter((fact) => rules.some(({ line }) => line === fact.rule));
  if (passed.length === 0) return undefined;
  const affordable = passed.filter(
    (fact) => fact.bits <= budget.perElement && costInBits(fact) <= Math.max(budget.left, 0),
  );
  return affordable.sort((a, b) => costInBits(a) - costInBits(b))[0] ?? "over-budget";
}
