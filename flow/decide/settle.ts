import type { CheckedArgument, CheckedValue, Failure } from "../events/call.ts";
import type { CheckedControl } from "../events/control.ts";
import type { Body } from "../events/event.ts";
import type { Label } from "../label.ts";
import type { ApproveRule } from "../policy/policy.ts";
import type { Scope } from "../run/scope.ts";
import { type Assessment, groupByArgument } from "./check-call.ts";
import { type ControlAssessment, isSignedPast } from "./controls.ts";
import { signedDeclassification, typedDeclassification } from "./declassification.ts";
import type { Approval } from "./resume.ts";

interface Settled<Checked> {
  readonly checked: Checked;
  readonly failure: Failure | undefined;
  readonly declassifications: readonly Body<"declassified">[];
}

type SettledValue = Settled<CheckedValue> & Pick<Assessment, "place" | "subject">;

/** A tier that has come to match since the request was opened has not been signed. */
const isAskedFor = ({ request }: Approval, rules: readonly ApproveRule[]): boolean =>
  rules.every(({ line, condition }) => !condition || request.opened.body.terms.some(({ rule }) => rule === line));

/** Lets an argument through by its rules, or by the signatures that were given for it, or not at all. */
export function settleArgument(
  scope: Scope,
  tool: string | null,
  assessment: Assessment,
  approval: Approval | undefined,
): SettledValue {
  const { name, place, subject, input, checked, signable } = assessment;
  const critical = assessment.critical || undefined;
  const settled = (rules: number[], declassifications: Body<"declassified">[], failure?: Failure) => ({
    checked: { name, label: input.label, critical, rules, failure },
    failure,
    declassifications,
    place,
    subject,
  });
  const field = subject?.field;
  const target = { tool: tool ?? undefined, argument: name ?? undefined, field };
  if (!checked.failure) {
    return settled(
      [...checked.rules],
      checked.typed.map((step) => typedDeclassification(scope, target, step)),
    );
  }
  const signed = approval?.request.opened.body.arguments.find((one) => one.name === name);
  const rule = (field === undefined ? signed : signed?.fields?.find((one) => one.name === field))?.rule;
  if (!approval || !signable || rule === undefined || !isAskedFor(approval, signable.rules))
    return settled([], [], checked.failure);
  return settled(
    [rule],
    signable.steps.map((step) => signedDeclassification(scope, target, step, rule, approval)),
  );
}

/** `label` is that of all that the call depends on. An override leaves it as it is. */
export function settleControl(
  scope: Scope,
  tool: string | null,
  { control, failure, signable }: ControlAssessment,
  label: Label,
  approval: Approval | undefined,
): Settled<CheckedControl> {
  const checked = (outcome: CheckedControl["outcome"]) => ({ check: control.kind, rule: control.line, outcome });
  if (!failure) return { checked: checked("met"), failure, declassifications: [] };
  const [first] = signable?.rules ?? [];
  const isSigned =
    approval &&
    signable &&
    isSignedPast(approval.request.opened.body.overrides, signable.override) &&
    isAskedFor(approval, signable.rules);
  if (!isSigned || !first) return { checked: checked("failed"), failure, declassifications: [] };
  const target = { tool: tool ?? undefined, control: signable.override };
  const step = { kind: "override", from: label, to: label } as const;
  return {
    checked: checked("overridden"),
    failure: undefined,
    declassifications: [signedDeclassification(scope, target, step, first.line, approval)],
  };
}

/** One entry for each argument. A block spends no declassification, so it records none. */
export function recordArguments(settled: readonly SettledValue[], isBlocked: boolean): CheckedArgument[] {
  const record = ({ checked, declassifications }: SettledValue): CheckedValue => {
    const reached = isBlocked ? undefined : declassifications.at(-1)?.to;
    return reached && reached !== checked.label ? { declassified: reached, ...checked } : checked;
  };
  if (settled.every(({ subject }) => subject?.field === undefined)) return settled.map(record);
  return groupByArgument(settled).map((group) => {
    const [first] = group;
    if (first.subject?.field === undefined) return record(first);
    return {
      name: first.checked.name,
      label: first.checked.label,
      rules: [...new Set(group.flatMap(({ checked }) => checked.rules))].sort((a, b) => a - b),
      failure: group.find(({ failure }) => failure)?.failure,
      fields: group.map((part) => ({ ...record(part), name: part.subject?.field ?? null })),
    };
  });
}
