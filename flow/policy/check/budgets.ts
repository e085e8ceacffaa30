import type { Rules } from "../../rules.ts";
import type { Budget, Policy } from "../policy.ts";
import type { Problems } from "../problem.ts";
import type { Written } from "../syntax/read.ts";

type Budgets = Pick<Policy, "bitsPerElement" | "bitsPerRun" | "budgets">;

/** Past 32 bits, a value that passes is as good as any that an attacker would choose. */
const HIGHEST = { element: 32, run: 100_000_000 };

/** The `limit N bits` statements, and the budgets that they leave. */
export function checkBudgets(
  statements: readonly Written[],
  problems: Problems,
  { limits, listBudgets }: Rules,
): Budgets {
  const defaults = { element: limits.bitsPerElement, run: limits.bitsPerRun };
  const budgets: Budget[] = [];
  const find = (per: Budget["per"], fromLists: boolean) =>
    budgets.find((budget) => budget.per === per && budget.fromLists === fromLists);
  for (const { syntax, line, text } of statements) {
    if (syntax.kind !== "budget") continue;
    const { at, bits, per, fromLists } = syntax;
    const most = (listBudgets ? HIGHEST : defaults)[per];
    if (find(per, fromLists)) problems.add(at, `The bits per ${per} are already limited.`, "Remove one of the limits.");
    else if (Number.isInteger(bits) && bits >= 0 && bits <= most) budgets.push({ line, text, bits, per, fromLists });
    else if (listBudgets) problems.add(at, `This is no budget per ${per}.`, `Write a whole number from 0 to ${most}.`);
    else problems.add(at, `A policy can only lower the ${most} bits per ${per}.`, `Write a number from 0 to ${most}.`);
  }
  return {
    bitsPerElement: find("element", false)?.bits ?? defaults.element,
    bitsPerRun: find("run", false)?.bits ?? defaults.run,
    budgets,
  };
}
