import { draft } from "../decide/guards.ts";
import type { Body, Draft } from "../events/event.ts";
import type { SignatureFault } from "../events/request.ts";
import { isInGroup } from "../governance/people.ts";
import { isOn } from "../governance/settings.ts";
import { isLive, statusOf } from "../run/request-status.ts";
import type { Scope } from "../run/scope.ts";
import { type Request, requestIn } from "../run/state.ts";
import { faultOfAssertion } from "./assertion.ts";
import { SignatureRefusal } from "./fault.ts";
import { countingSignatures, meetsTerms } from "./quorum.ts";
import { challengeOf, statementOf } from "./statement.ts";

export type SignCommand = Omit<Body<"request.signed">, "status" | "browserKey">;

function faultOf(
  { governance, actor, time }: Scope,
  request: Request,
  command: SignCommand,
): SignatureFault | undefined {
  const { opened, signatures } = request;
  const approves = command.decision === "approve";
  const status = statusOf(request, governance, time);
  if (!isLive(status)) return "not-open";
  // An approved request takes another approval only if one of those that it has no longer counts.
  const isMet = meetsTerms(governance, opened.body, signatures, time);
  if (command.decision === "revoke" ? status !== "approved" : isMet) return "not-open";
  if (actor === opened.body.person || actor === opened.actor) return "own-request";

  const terms = opened.body.terms.filter(({ group }) => isInGroup(governance, actor, group, time, opened.body.system));
  if (terms.length === 0) return "not-in-group";
  const counting = countingSignatures(governance, opened.body, signatures, time);
  if (approves && counting.some((signature) => signature.actor === actor)) return "signed-already";

  const key = governance.signingKeys.get(command.key);
  if (key?.enrolled.body.person !== actor) return "unknown-key";
  if (key.revoked) return "revoked-key";
  const takesBrowserKeys = isOn(governance, "browserKeys") && !terms.some(({ passkeyOnly }) => passkeyOnly);
  if (key.enrolled.body.kind === "browser" && !takesBrowserKeys) return "browser-key";

  const due = terms.flatMap(({ rule, confirmations }) => Array.from({ length: confirmations }, (_, n) => [rule, n]));
  if (JSON.stringify(command.confirmed) !== JSON.stringify(approves ? due : [])) return "unconfirmed";

  const challenge = challengeOf(statementOf(governance.origin, opened, actor, command));
  return faultOfAssertion(key.enrolled.body, challenge, command.assertion);
}

export function decideSignature(scope: Scope, command: SignCommand): Draft[] {
  const { governance, family, run, actor, time } = scope;
  const request = requestIn(family, run, command.request);
  const fault = faultOf(scope, request, command);
  if (fault) throw new SignatureRefusal(fault);

  const { decision, reason, confirmed, key, assertion } = command;
  const browserKey = governance.signingKeys.get(key)?.enrolled.body.kind === "browser" || undefined;
  const signatures = [...request.signatures, { actor, body: { decision, key, browserKey } }];
  const approved = meetsTerms(governance, request.opened.body, signatures, time) ? "approved" : "open";
  const status = ({ approve: approved, reject: "rejected", revoke: "revoked" } as const)[decision];
  return [
    draft(scope, "request.signed", {
      request: command.request,
      decision,
      reason,
      confirmed,
      key,
      assertion,
      browserKey,
      status,
    }),
  ];
}
