import type { Budgets } from "../events/system.ts";
import { LIMITS } from "../limits.ts";
import type { Rules } from "../rules.ts";
import { formatCount } from "../wording.ts";
import type { Budget, Policy } from "./policy.ts";

export interface BudgetsInForce extends Budgets {
  /** Choices from lists have no budget of their own, and draw on `perRun` with all others. */
  readonly isShared: boolean;
}

/** A limit that a policy states covers choices from lists too, unless it states one for them as well. */
export function findBudgets({ bitsPerElement, bitsPerRun, budgets }: Policy, { listBudgets }: Rules): BudgetsInForce {
  const stated = (per: Budget["per"], fromLists: boolean) =>
    budgets.find((budget) => budget.per === per && budget.fromLists === fromLists)?.bits;
  const forLists = (per: Budget["per"], otherwise: number) =>
    listBudgets ? (stated(per, true) ?? (stated(per, false) === undefined ? otherwise : undefined)) : undefined;
  const listsPerRun = forLists("run", LIMITS.listBitsPerRun);
  return {
    perElement: bitsPerElement,
    perRun: bitsPerRun,
    listsPerElement: forLists("element", LIMITS.listBitsPerElement) ?? bitsPerElement,
    listsPerRun: listsPerRun ?? bitsPerRun,
    isShared: listsPerRun === undefined,
  };
}

export const DEFAULT_BUDGETS: Budgets = {
  perElement: LIMITS.bitsPerElement,
  perRun: LIMITS.bitsPerRun,
  listsPerElement: LIMITS.listBitsPerElement,
  listsPerRun: LIMITS.listBitsPerRun,
};

const NAMES = ["perElement", "perRun", "listsPerElement", "listsPerRun"] as const;

export const exceeds = (budgets: Budgets, other: Budgets): boolean => NAMES.some((name) => budgets[name] > other[name]);

/** What a version of the tree must say of its policy: the budgets, if any is above its default. */
export function findRaisedBudgets(policy: Policy, rules: Rules): Budgets | undefined {
  const { isShared: _, ...budgets } = findBudgets(policy, rules);
  return exceeds(budgets, DEFAULT_BUDGETS) ? budgets : undefined;
}

/** Some run could spend bits under `after` that it could not under `before`. */
export function allowsMoreBits(before: Policy, after: Policy, rules: Rules): boolean {
  const [was, now] = [findBudgets(before, rules), findBudgets(after, rules)];
  const inAll = ({ isShared, perRun, listsPerRun }: BudgetsInForce) => (isShared ? perRun : perRun + listsPerRun);
  return exceeds(now, was) || inAll(now) > inAll(was);
}

export const describeBudgets = ({ perElement, perRun, listsPerElement, listsPerRun }: Budgets): string =>
  `${formatCount(perRun)} bits per run and ${perElement} per element, and for choices from lists ${formatCount(listsPerRun)} and ${listsPerElement}`;
