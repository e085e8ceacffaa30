import type { Body, Draft } from "../events/event.ts";
import { requireRight } from "../governance/state.ts";
import { isUntrusted, withIntegrity } from "../label.ts";
import { insideBranch } from "../run/branch.ts";
import { recordDecider } from "../run/decider.ts";
import type { Scope } from "../run/scope.ts";
import { planIn, valueIn } from "../run/state.ts";
import { typedDeclassification } from "./declassification.ts";
import { draft, requirePassedContent, requirePlanRight, requireRoom } from "./guards.ts";
import { budgetOf, cheapestTyped } from "./typed-channel.ts";

export type BranchCommand = Pick<Body<"plan.branched">, "plan" | "condition" | "content">;

export function decidePlan(scope: Scope, { content }: Pick<Body<"plan.recorded">, "content">): Draft[] {
  const { context } = scope.run;
  requireRight(scope.governance, scope.actor, "plan");
  requireRoom(scope);
  return [
    draft(scope, "plan.recorded", { content, decider: recordDecider({}, context, context), label: context.label }),
  ];
}

/** An untrusted condition taints the branch, unless the policy endorses it as a few bits and the budget allows. */
export function decideBranch(scope: Scope, command: BranchCommand, facts: Body<"plan.branched">["facts"]): Draft[] {
  const { family, run, policy } = scope;
  requirePlanRight(scope, command);
  requireRoom(scope);
  requirePassedContent(scope, [{ value: command.condition, content: command.content }]);
  const plan = planIn(family, run, command.plan);
  const condition = valueIn(family, run, command.condition);

  const helps = isUntrusted(condition.label) && !isUntrusted(plan.label);
  const fact = helps ? cheapestTyped(policy.branchEndorsements, facts.typed, budgetOf(scope)) : undefined;
  const endorsed = fact !== undefined && fact !== "over-budget";
  const { label } = insideBranch(plan, condition, endorsed);
  const branched = draft(scope, "plan.branched", {
    plan: plan.index,
    condition: condition.index,
    content: command.content,
    facts,
    label,
  });
  if (!endorsed) return [branched];

  const step = {
    kind: "endorse",
    from: condition.label,
    to: withIntegrity(condition.label, "endorsed"),
    fact,
  } as const;
  return [branched, draft(scope, "declassified", typedDeclassification(scope, {}, step))];
}
