import type { Failure } from "../events/call.ts";
import type { ControlFact, Override } from "../events/control.ts";
import { formatPath } from "../policy/paths.ts";
import type { ApproveRule, Control, Tool } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import { isUnder } from "../run/provenance.ts";
import { isCovered, neededApprovals } from "./check-argument.ts";
import type { Assessment, CallFacts } from "./check-call.ts";

/** One control of a call, before any signature is counted. */
export interface ControlAssessment {
  readonly control: Control;
  readonly failure: Failure | undefined;
  /** How signatures could let the call past it, if it failed. */
  readonly signable: { readonly rules: readonly ApproveRule[]; readonly override: Override } | undefined;
}

export function controlFailure({ kind, line }: Pick<Control, "kind" | "line">, fact: ControlFact): Failure {
  return { check: kind, rule: line, earlier: fact.earlier, cause: fact.cause };
}

/** The arguments that a failure is about. None, if it is about the call as such. */
function listConcerned(tool: Tool, control: Control, { outsiders = [] }: ControlFact): string[] {
  const sum = control.kind === "limit" ? control.counts[tool.name] : undefined;
  return sum ? [formatPath(sum)] : outsiders.map(({ argument }) => argument);
}

/**
 * An approve rule must cover the decider, or all that the failure is about, or whoever may sign for a subject line could
 * lift a limit. Every rule of the call then has its say, so that no tier is passed by.
 */
function findApprovals(concerned: readonly string[], assessments: readonly Assessment[]): ApproveRule[] | undefined {
  const subjects = assessments.flatMap(({ subject, content }) =>
    subject ? { subject, isDecider: content === undefined } : [],
  );
  const passed = subjects.flatMap(({ subject, isDecider }) => (isDecider ? [] : subject));
  const named = passed.filter(({ field, parameter }) =>
    concerned.some((path) => isUnder(path, field ?? parameter.name) || isUnder(field ?? parameter.name, path)),
  );
  const about = named.length > 0 ? named : passed;
  const isSignable =
    subjects.some(({ subject, isDecider }) => isDecider && isCovered(subject)) ||
    (about.length > 0 && about.every(isCovered));
  return isSignable ? [...new Set(subjects.flatMap(({ subject }) => neededApprovals(subject)))] : undefined;
}

export function assessControls(
  tool: Tool | undefined,
  facts: CallFacts,
  assessments: readonly Assessment[],
): ControlAssessment[] {
  if (!tool) return [];
  return tool.controls.map((control) => {
    const fact = facts.controls?.find(({ rule }) => rule === control.line);
    if (!fact) throw new Refusal("invalid", "A control has no fact.");
    if (fact.met) return { control, failure: undefined, signable: undefined };
    const rules = fact.unsignable ? undefined : findApprovals(listConcerned(tool, control, fact), assessments);
    const override = { check: control.kind, rule: control.line, earlier: fact.earlier, outsiders: fact.outsiders };
    return { control, failure: controlFailure(control, fact), signable: rules && { rules, override } };
  });
}

/** What was signed takes in this failure: the same control, the same earlier call, and no recipient more. */
export function isSignedPast(
  signed: readonly Override[] | undefined,
  { check, rule, earlier, outsiders = [] }: Override,
): boolean {
  const held = signed?.find((one) => one.check === check && one.rule === rule && one.earlier === earlier);
  const isNamed = (argument: string, place: number) =>
    held?.outsiders?.some((one) => one.argument === argument && one.places.includes(place));
  return (
    held !== undefined && outsiders.every(({ argument, places }) => places.every((place) => isNamed(argument, place)))
  );
}
