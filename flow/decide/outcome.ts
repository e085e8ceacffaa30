import type { Body, Draft } from "../events/event.ts";
import { Refusal } from "../refusal.ts";
import { attestedResult } from "../run/attestation.ts";
import { goesAhead } from "../run/call-inputs.ts";
import { makeLink } from "../run/context.ts";
import type { Scope } from "../run/scope.ts";
import { callIn } from "../run/state.ts";
import { draft, requireRoom } from "./guards.ts";

export type OutcomeCommand = Pick<
  Body<"call.finished">,
  "call" | "status" | "aborted" | "reference" | "content" | "stricter" | "screening"
>;

/** The model reads the result of a call that it chose. Under a plan the result stays behind its handle. */
export function decideOutcome(scope: Scope, command: OutcomeCommand, facts: Body<"call.finished">["facts"]): Draft[] {
  const { family, run } = scope;
  const { status, reference, content, stricter } = command;
  const call = callIn(family, run, command.call);
  if (!goesAhead(call.decided.body)) throw new Refusal("conflict", "This call was blocked, so it has no outcome.");
  if (call.finished) throw new Refusal("conflict", "This call has its outcome already.");
  const hasResult = content !== undefined;
  if (command.aborted && (hasResult || status === "ok"))
    throw new Refusal("invalid", "An aborted call has the status error, and no result.");
  if (hasResult) requireRoom(scope);

  const result = attestedResult(scope, call, { status, facts, stricter });
  const isRead = hasResult && call.decided.body.choice.plan === undefined;
  return [
    draft(scope, "call.finished", {
      call: call.index,
      status,
      aborted: command.aborted,
      refunds: status === "error" ? call.decided.body.facts.draws : undefined,
      reference,
      content,
      stricter,
      screening: command.screening,
      facts,
      label: result.label,
      vouches: hasResult && result.vouches,
      link: isRead ? makeLink(scope, result) : undefined,
    }),
  ];
}
