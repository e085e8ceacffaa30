import type { Failure } from "../events/call.ts";
import type { Event } from "../events/event.ts";
import { requireTree } from "../governance/state.ts";
import { Refusal } from "../refusal.ts";
import type { CallCommand } from "../run/call-inputs.ts";
import { requestStatus } from "../run/request-status.ts";
import type { Scope } from "../run/scope.ts";
import { callIn, type Request, requestIn } from "../run/state.ts";
import { countingSignatures, meetsTerms } from "../signing/quorum.ts";
import { renumberRequest } from "./renumber.ts";

export interface Approval {
  /** With the lines that its rules have in the policy in force. */
  readonly request: Request;
  readonly signatures: readonly Event<"request.signed">[];
}

/** The call that a request froze, as the command that resumes it. */
export function storedCall({ family, run }: Scope, request: number): CallCommand {
  const { body } = callIn(family, run, requestIn(family, run, request).opened.body.call).decided;
  return {
    tool: body.tool,
    arguments: body.arguments,
    forms: body.forms,
    choice: body.choice,
    position: 0,
    resumes: request,
  };
}

const fingerprint = ({ tool, arguments: passed, choice }: CallCommand): string =>
  JSON.stringify([tool, passed.map(({ name, value, content }) => [name, value, content]), choice.plan]);

/** The signatures that a resumed call may spend, or why there are none. */
export function checkApproval(scope: Scope, command: CallCommand, resumes: number): Approval | Failure {
  if (fingerprint(command) !== fingerprint(storedCall(scope, resumes))) {
    throw new Refusal("invalid", "This is not the call that the request holds.");
  }
  const { family, run, governance, time } = scope;
  const request = requestIn(family, run, resumes);
  const status = requestStatus(request, governance, time);
  if (status !== "approved") return { check: "request", status };

  // A key or a grant may have been revoked since the signature was made.
  const signatures = countingSignatures(governance, request.opened.body, request.signatures, time);
  const stillMet = meetsTerms(governance, request.opened.body, signatures, time);
  if (!stillMet) return { check: "request", status: "open" };
  if (request.opened.body.policy === requireTree(governance, scope.system).body.policy) return { request, signatures };
  const body = renumberRequest(
    request.opened.body,
    governance.policies.policy(request.opened.body.policy),
    scope.policy,
  );
  return { request: { ...request, opened: { ...request.opened, body } }, signatures };
}
