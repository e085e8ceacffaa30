import type { Body } from "../events/event.ts";
import { requireTree } from "../governance/state.ts";
import { requestStatus } from "../run/request-status.ts";
import type { Scope } from "../run/scope.ts";
import { requestIn } from "../run/state.ts";
import type { Assessment } from "./check-call.ts";

/** A retry joins the request that is there. After a person's no, it does not get to ask again. */
export function standingRequest(
  { family, run, governance, time }: Scope,
  repeats: number | undefined,
): number | undefined {
  if (repeats === undefined) return undefined;
  const status = requestStatus(requestIn(family, run, repeats), governance, time);
  return status === "open" || status === "approved" || status === "rejected" || status === "revoked"
    ? repeats
    : undefined;
}

/** One request for all of a call's blocked arguments, if signatures can remedy every one of them. */
export function requestFor(
  scope: Scope,
  tool: string,
  assessments: readonly Assessment[],
): Body<"request.opened"> | undefined {
  const blocked = assessments.filter(({ checked }) => checked.failure);
  if (blocked.length === 0 || !blocked.every(({ signable }) => signable)) return undefined;

  const rules = [...new Set(blocked.flatMap(({ signable }) => signable?.rules ?? []))].sort((a, b) => a.line - b.line);
  const tree = requireTree(scope.governance, scope.system);
  const lifetime = Math.min(...rules.map(({ withinMs }) => withinMs));
  return {
    call: scope.index,
    system: scope.system,
    person: scope.run.opened.body.person,
    tool,
    arguments: assessments.map(({ name, content, input, checked, signable }) => ({
      name: name ?? "",
      content,
      from: input.label,
      to: (checked.failure ? signable?.steps : checked.typed)?.at(-1)?.to ?? input.label,
      rule: signable?.rules[0]?.line,
    })),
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
