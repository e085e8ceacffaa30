import type { Body, Draft } from "../events/event.ts";
import { requireRight } from "../governance/state.ts";
import { isUntrusted, withIntegrity } from "../label.ts";
import { insideBranch } from "../run/branch.ts";
import { recordDecider, resolveDecider } from "../run/decider.ts";
import type { Scope } from "../run/scope.ts";
import { planIn, valueIn } from "../run/state.ts";
import { typedDeclassification } from "./declassification.ts";
import { draft, requirePassedContent, requirePlanRight, requireRoom } from "./guards.ts";
import { cheapestTyped, remainingBudget } from "./typed-channel.ts";

export type BranchCommand = Pick<Body<"plan.branched">, "plan" | "condition" | "content">;

export function decidePlan(scope: Scope, { content }: Pick<Body<"plan.recorded">, "content">): Draft[] {
  requireRight(scope.governance, scope.actor, "plan");
  requireRoom(scope);
  const decider = recordDecider({}, scope.run.context, resolveDecider(scope, {}));
  return [draft(scope, "plan.recorded", { content, decider, label: decider.label })];
}

type BranchFacts = Body<"plan.branched">["facts"];

/** An untrusted condition taints the branch, unless the policy endorses it as a few bits and the budget allows. */
export function branchEndorsement(
  scope: Scope,
  command: BranchCommand,
  facts: BranchFacts,
): Body<"declassified"> | undefined {
  const { family, run, policy } = scope;
  const from = valueIn(family, run, command.condition).label;
  const helps = isUntrusted(from) && !isUntrusted(planIn(family, run, command.plan).label);
  const fact = helps ? cheapestTyped(policy.branchEndorsements, facts.typed, remainingBudget(scope)) : undefined;
  if (fact === undefined || fact === "over-budget") return undefined;
  return typedDeclassification(scope, {}, { kind: "endorse", from, to: withIntegrity(from, "endorsed"), fact });
}

export function decideBranch(scope: Scope, command: BranchCommand, facts: BranchFacts): Draft[] {
  const { family, run } = scope;
  const { plan, condition, content } = command;
  requirePlanRight(scope, command);
  requireRoom(scope);
  requirePassedContent(scope, [{ value: condition, content }]);

  const endorsement = branchEndorsement(scope, command, facts);
  const { label } = insideBranch(planIn(family, run, plan), valueIn(family, run, condition), endorsement !== undefined);
  const branched = draft(scope, "plan.branched", { plan, condition, content, facts, label });
  return endorsement ? [branched, draft(scope, "declassified", endorsement)] : [branched];
}
