import type { Body } from "../events/event.ts";
import { requireTree } from "../governance/state.ts";
import type { Scope } from "../run/scope.ts";
import type { Step, TypedStep } from "./check-argument.ts";
import type { Approval } from "./resume.ts";
import { costInBits, costOfRows } from "./typed-channel.ts";

type Declassified = Body<"declassified">;

/** Empty for a branch. */
type Target = Pick<Declassified, "tool" | "argument" | "field" | "control">;

function declassification(
  scope: Scope,
  { tool, argument, field, control }: Target,
  { kind, from, to }: Step,
  { rule, channel }: Pick<Declassified, "rule" | "channel">,
): Declassified {
  const { governance, system, run, index } = scope;
  const tree = requireTree(governance, system).index;
  return {
    kind,
    system,
    person: run.opened.body.person,
    serves: index,
    tool,
    argument,
    field,
    control,
    from,
    to,
    tree,
    rule,
    channel,
  };
}

export function typedDeclassification(scope: Scope, target: Target, step: TypedStep): Declassified {
  const { fact } = step;
  const channel = {
    name: "typed",
    bits: costInBits(fact),
    listBits: costOfRows(fact) || undefined,
    matches: fact.matches,
  } as const;
  return declassification(scope, target, step, { rule: fact.rule, channel });
}

export function signedDeclassification(
  scope: Scope,
  target: Target,
  step: Step,
  rule: number,
  approval: Approval,
): Declassified {
  const signatures = approval.signatures.map(({ index, actor, body }) => ({
    index,
    signer: actor,
    browserKey: body.browserKey,
  }));
  const channel = { name: "signed", request: approval.request.opened.index, signatures } as const;
  return declassification(scope, target, step, { rule, channel });
}
