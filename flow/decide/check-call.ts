import { type ArgumentFacts, DECIDER_ARGUMENT, type Failure } from "../events/call.ts";
import type { Body } from "../events/event.ts";
import { findTarget } from "../policy/paths.ts";
import type { ApproveRule, Tool } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import type { CallCommand, CallInputs } from "../run/call-inputs.ts";
import type { Scope } from "../run/scope.ts";
import type { Input } from "../run/state.ts";
import {
  type Checked,
  type CheckedTarget,
  checkArgument,
  isCovered,
  neededApprovals,
  type Step,
  signedSteps,
} from "./check-argument.ts";
import { remainingBudget, spend } from "./typed-channel.ts";

export type CallFacts = Body<"call.decided">["facts"];

/** One argument, one field of it, or the decider, after the five checks and before any signature is counted. */
export interface Assessment {
  readonly name: string | null;
  /** The argument's place in the call. The decider's is after them. */
  readonly place: number;
  /** Absent for an argument that is not declared. */
  readonly subject?: CheckedTarget;
  readonly content: string | undefined;
  readonly input: Input;
  readonly critical: boolean;
  readonly checked: Checked;
  /** How signatures could let it through, if it failed. */
  readonly signable?: { readonly rules: readonly ApproveRule[]; readonly steps: readonly Step[] } | undefined;
}

function factsAt(facts: ArgumentFacts | undefined): ArgumentFacts {
  if (!facts) throw new Refusal("invalid", "An argument has no facts.");
  return facts;
}

/** Checks each argument in order, then the decider where the policy names it. They draw on one bit budget. */
export function assess(
  scope: Scope,
  tool: Tool | undefined,
  command: CallCommand,
  { inputs, decider }: CallInputs,
  facts: CallFacts,
): Assessment[] {
  let budget = remainingBudget(scope);
  const check = (subject: CheckedTarget, place: number, content?: string): Assessment => {
    const { parameter, input } = subject;
    const checked = checkArgument(scope, subject, budget);
    const assessment = { name: parameter.name, place, subject, content, input, critical: parameter.critical, checked };
    if (!checked.failure) {
      for (const { fact } of checked.typed) budget = spend(budget, fact);
      return assessment;
    }
    const steps = isCovered(subject) ? signedSteps(scope, subject) : undefined;
    return { signable: steps && { rules: neededApprovals(subject), steps }, ...assessment };
  };

  const assessments: Assessment[] = [];
  command.arguments.forEach(({ name, content }, place) => {
    const passed = inputs[place] ?? decider;
    // A row that has left its list is no longer that list's value, so `~>` does not speak for it.
    const input = facts.arguments[place]?.delisted ? { ...passed, exact: undefined } : passed;
    const parameter = name === null ? undefined : tool?.parameters.get(name);
    if (!tool || !parameter) {
      const failure: Failure = tool ? { check: "undeclared-argument", rule: tool.line } : { check: "undeclared-tool" };
      assessments.push({ name, place, content, input, critical: false, checked: { failure } });
      return;
    }
    const known = factsAt(facts.arguments[place]);
    if (!parameter.parts || !known.conforms) {
      assessments.push(check({ tool, parameter, input, facts: known }, place, content));
      return;
    }
    if (!known.fields?.length) throw new Refusal("invalid", "An argument has no facts about its fields.");
    for (const field of known.fields) {
      const part = findTarget(tool, name, field.name);
      if (!part) throw new Refusal("invalid", "A fact is about a field that the policy does not check.");
      const ruled = { name: parameter.name, critical: part.critical, rules: part.rules };
      assessments.push(check({ tool, parameter: ruled, field: part.name, input, facts: field }, place, content));
    }
  });
  if (tool?.call) {
    const parameter = { name: DECIDER_ARGUMENT, critical: false, rules: tool.call };
    assessments.push(
      check({ tool, parameter, input: decider, facts: factsAt(facts.decider) }, command.arguments.length),
    );
  }
  return assessments;
}

/** Those of each argument together: one, or one for each of its fields. */
export function groupByArgument<Item extends Pick<Assessment, "place">>(items: readonly Item[]): [Item, ...Item[]][] {
  const groups: [Item, ...Item[]][] = [];
  for (const item of items) if (!groups[item.place]?.push(item)) groups[item.place] = [item];
  return groups;
}

/** What blocks the call as a whole, whatever its arguments hold. */
export function shapeFailure(tool: Tool | undefined, command: CallCommand): Failure | undefined {
  if (!tool) return { check: "undeclared-tool" };
  for (const { name, optional } of tool.parameters.values()) {
    if (optional || command.arguments.some((argument) => argument.name === name)) continue;
    // Arguments that could not be read arrive as one undeclared argument, which is then the better thing to name.
    const undeclared = command.arguments.some((argument) => argument.name === null);
    return undeclared ? undefined : { check: "missing-argument", argument: name, rule: tool.line };
  }
  return undefined;
}
