import type { CheckedArgument, Failure } from "../events/call.ts";
import type { Body, Draft } from "../events/event.ts";
import type { Mode } from "../events/scalars.ts";
import { isOn } from "../governance/settings.ts";
import { requireSystem, requireTree } from "../governance/state.ts";
import type { Tool } from "../policy/policy.ts";
import { expectedResult } from "../run/attestation.ts";
import { type CallCommand, goesAhead, resolveCallInputs } from "../run/call-inputs.ts";
import { makeLink } from "../run/context.ts";
import { recordDecider } from "../run/decider.ts";
import type { Scope } from "../run/scope.ts";
import { callIn, requestIn } from "../run/state.ts";
import { type Assessment, assess, type CallFacts, shapeFailure } from "./check-call.ts";
import { signedDeclassification, typedDeclassification } from "./declassification.ts";
import { draft, requirePassedContent, requirePlanRight, requireRoom } from "./guards.ts";
import { requestFor, standingRequest } from "./open-request.ts";
import { type Approval, checkApproval } from "./resume.ts";

interface Settled {
  readonly checked: CheckedArgument;
  readonly declassifications: readonly Body<"declassified">[];
}

function haltOf(scope: Scope, mode: Mode, tool: Tool | undefined, facts: CallFacts): Failure | undefined {
  if (mode === "stopped") return { check: "stopped" };
  const waitsForAnchor = facts.anchorOverdue && isOn(scope.governance, "blockWhenAnchorOverdue");
  const isCritical = () => [...(tool?.parameters.values() ?? [])].some(({ critical }) => critical);
  return waitsForAnchor && isCritical() ? { check: "anchor-overdue" } : undefined;
}

/** Lets an argument through by its rules, or by the signatures that were given for it, or not at all. */
function settle(scope: Scope, tool: string | null, assessment: Assessment, approval: Approval | undefined): Settled {
  const { name, input, checked, signable } = assessment;
  const critical = assessment.critical || undefined;
  const recorded = (rules: number[], failure?: Failure) => ({ name, label: input.label, critical, rules, failure });
  const target = { tool: tool ?? undefined, argument: name ?? undefined };
  if (!checked.failure) {
    const declassifications = checked.typed.map((step) => typedDeclassification(scope, target, step));
    return { checked: recorded([...checked.rules]), declassifications };
  }
  const rule = approval?.request.opened.body.arguments.find((signed) => signed.name === name)?.rule;
  if (!approval || !signable || rule === undefined) {
    return { checked: recorded([], checked.failure), declassifications: [] };
  }
  const declassifications = signable.steps.map((step) => signedDeclassification(scope, target, step, rule, approval));
  return { checked: recorded([rule]), declassifications };
}

function deciderRecord(scope: Scope, command: CallCommand, inputs: ReturnType<typeof resolveCallInputs>) {
  if (command.resumes === undefined) return recordDecider(command.choice, inputs.context, inputs.decider);
  const { family, run } = scope;
  return callIn(family, run, requestIn(family, run, command.resumes).opened.body.call).decided.body.decider;
}

/** The decision, then the declassifications that an allow spends, or the request that a block opens. */
export function decideCall(scope: Scope, command: CallCommand, facts: CallFacts): Draft[] {
  const { governance, run, system, policy, index } = scope;
  requirePlanRight(scope, command.choice);
  requireRoom(scope);
  requirePassedContent(scope, command.arguments);

  const { imported } = run.opened.body;
  const mode = imported ? "observe" : requireSystem(governance, system).mode;
  const tool = command.tool === null ? undefined : policy.tools.get(command.tool);
  const inputs = resolveCallInputs(scope, command);
  const assessments = assess(scope, tool, command, inputs, facts);

  const resumed = command.resumes === undefined ? undefined : checkApproval(scope, command, command.resumes);
  const [approval, unusable] = resumed && "check" in resumed ? [undefined, resumed] : [resumed, undefined];
  const settled = assessments.map((assessment) => settle(scope, command.tool, assessment, approval));
  const halt = haltOf(scope, mode, tool, facts) ?? unusable ?? shapeFailure(tool, command);
  const block = halt ?? settled.find(({ checked }) => checked.failure)?.checked.failure;
  const verdict = block ? "block" : "allow";

  const mayAsk = tool && block && !halt && mode === "enforce" && command.resumes === undefined;
  const wanted = mayAsk ? requestFor(scope, tool.name, assessments) : undefined;
  const standing = wanted && standingRequest(scope, facts.repeats);
  const opened = standing === undefined ? wanted : undefined;

  const entersContext = goesAhead({ verdict, mode }) && command.choice.plan === undefined;
  const decided = draft(scope, "call.decided", {
    tool: command.tool,
    names: command.names,
    arguments: command.arguments,
    forms: command.forms,
    choice: command.choice,
    position: command.position,
    resumes: command.resumes,
    facts,
    system,
    mode,
    imported: imported || undefined,
    governance: governance.index,
    policy: requireTree(governance, system).body.policy,
    rules: scope.rules.version,
    decider: deciderRecord(scope, command, inputs),
    checked: settled.map(({ checked, declassifications }) => {
      const reached = block ? undefined : declassifications.at(-1)?.to;
      return reached && reached !== checked.label ? { declassified: reached, ...checked } : checked;
    }),
    verdict,
    block,
    request: opened ? index + 1 : standing,
    link: entersContext ? makeLink(scope, expectedResult(inputs.joined, tool?.result, index)) : undefined,
  });

  if (block) return opened ? [decided, draft(scope, "request.opened", opened)] : [decided];
  const spent = settled.flatMap(({ declassifications }) => declassifications);
  return [decided, ...spent.map((body) => draft(scope, "declassified", body))];
}
