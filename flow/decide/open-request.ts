import type { Body } from "../events/event.ts";
import { requireTree } from "../governance/state.ts";
import { isLive, requestStatus } from "../run/request-status.ts";
import type { Scope } from "../run/scope.ts";
import { requestIn } from "../run/state.ts";
import { type Assessment, groupByArgument } from "./check-call.ts";
import { type ControlAssessment, isSignedPast } from "./controls.ts";

type Opened = Body<"request.opened">;

/**
 * A retry joins the request that is there. After a person's no, it does not get to ask again. A call that now fails a
 * control which that request does not name could never be resumed from it, so it asks anew.
 */
export function standingRequest(
  { family, run, governance, time }: Scope,
  repeats: number | undefined,
  wanted: Opened,
): number | undefined {
  if (repeats === undefined) return undefined;
  const request = requestIn(family, run, repeats);
  const status = requestStatus(request, governance, time);
  if (status === "rejected" || status === "revoked") return repeats;
  const isEnough = (wanted.overrides ?? []).every((override) => isSignedPast(request.opened.body.overrides, override));
  return isLive(status) && isEnough ? repeats : undefined;
}

function freezeArgument(group: readonly [Assessment, ...Assessment[]]): Opened["arguments"][number] {
  const [{ name, content, input, subject }] = group;
  const ends = group.map(({ checked, signable, subject: part }) => ({
    name: part?.field ?? "",
    to: (checked.failure ? signable?.steps : checked.typed)?.at(-1)?.to ?? input.label,
    rule: signable?.rules[0]?.line,
  }));
  const fields = subject?.field === undefined ? undefined : ends;
  const to = (fields ? undefined : ends[0]?.to) ?? input.label;
  return { name: name ?? "", content, from: input.label, to, rule: ends.find(({ rule }) => rule)?.rule, fields };
}

/** One request for all that blocks a call, if signatures can remedy all of it. */
export function requestFor(
  scope: Scope,
  tool: string,
  assessments: readonly Assessment[],
  controls: readonly ControlAssessment[],
): Opened | undefined {
  const failed = controls.filter(({ failure }) => failure);
  const blocked = [...assessments.filter(({ checked }) => checked.failure), ...failed];
  if (blocked.length === 0 || !blocked.every(({ signable }) => signable)) return undefined;

  const rules = [...new Set(blocked.flatMap(({ signable }) => signable?.rules ?? []))].sort((a, b) => a.line - b.line);
  const tree = requireTree(scope.governance, scope.system);
  const lifetime = Math.min(...rules.map(({ withinMs }) => withinMs));
  return {
    call: scope.index,
    system: scope.system,
    person: scope.run.opened.body.person,
    tool,
    arguments: groupByArgument(assessments).map(freezeArgument),
    overrides: failed.length > 0 ? failed.flatMap(({ signable }) => signable?.override ?? []) : undefined,
    terms: rules.map(({ line, group, quorum, passkeyOnly, confirmations }) => ({
      rule: line,
      group,
      quorum,
      passkeyOnly,
      confirmations: confirmations.length,
    })),
    tree: tree.index,
    policy: tree.body.policy,
    expires: new Date(Date.parse(scope.time) + lifetime).toISOString(),
  };
}
