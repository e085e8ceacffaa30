import { type Assessment, assess, shapeFailure } from "../decide/check-call.ts";
import { assessControls } from "../decide/controls.ts";
import { storedCall } from "../decide/resume.ts";
import { examineCall } from "../examine/call.ts";
import { conformed } from "../examine/conformed.ts";
import type { Evidence } from "../examine/trusted-set.ts";
import { resolveCallInputs } from "../run/call-inputs.ts";
import { toolUnder } from "../types/wide.ts";
import type { CheckedTree } from "./checked-tree.ts";
import { isSame } from "./meaning.ts";

const listTexts = (rules: readonly { readonly text: string }[] = []) => rules.map(({ text }) => text).sort();

/** Only the first failed check is recorded, and a signature lifts the later ones too. So those count as well. */
function describeFailure({ name, subject, checked, signable }: Assessment) {
  if (!checked.failure) return [];
  const unmet = subject?.parameter.rules.allow.filter(
    ({ line, condition }) => condition && !subject.facts.holds?.includes(line),
  );
  const needs = [signable?.steps, listTexts(signable?.rules), listTexts(unmet)];
  return [{ name, field: subject?.field, check: checked.failure.check, needs }];
}

/** All that stands between a stored call and its tool, and what the tool would get. Rules are named by their text. */
function describeVerdict(evidence: Evidence, request: number) {
  const { scope } = evidence;
  const command = storedCall(scope, request);
  const tool = scope.policy.tools.get(command.tool ?? "");
  if (!tool) return "undeclared";
  const facts = examineCall(evidence, command);
  const assessments = assess(scope, tool, command, resolveCallInputs(scope, command), facts);
  const controls = assessControls(tool, facts, assessments).filter(({ failure }) => failure);
  return {
    shape: shapeFailure(tool, command)?.check,
    values: [...conformed(toolUnder(scope.rules, tool), command.arguments, evidence)],
    failures: assessments.flatMap(describeFailure),
    controls: controls.map(({ control, signable }) => ({
      rule: control.kind === "readers" ? control.kind : control.text,
      override: signable && { ...signable.override, rule: undefined },
      approvers: listTexts(signable?.rules),
    })),
  };
}

/** Whether a request's call is blocked for the same reasons under another tree, and needs the same signatures. */
export function keepsVerdict(evidence: Evidence, request: number, { policy, lists }: CheckedTree): boolean {
  const supposed = { ...evidence, scope: { ...evidence.scope, policy }, lists };
  return isSame(describeVerdict(evidence, request), describeVerdict(supposed, request));
}
