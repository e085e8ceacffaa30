import type { z } from "zod";
import { needsOwnValues } from "../../../flow/content/forms.ts";
import { storedCall } from "../../../flow/decide/resume.ts";
import type { Argument } from "../../../flow/events/call.ts";
import type { Choice } from "../../../flow/events/value.ts";
import { isRecord, type Json } from "../../../flow/json.ts";
import { LIMITS } from "../../../flow/limits.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { CallCommand, CallNames } from "../../../flow/run/call-inputs.ts";

import { valueIn } from "../../../flow/run/state.ts";
import type { callRequest, outcomeRequest } from "../../../flow/wire/requests.ts";
import type { Session } from "../../core/index.ts";
import { type CallForms, NO_FORMS, type Received, receiveArguments } from "./arguments.ts";
import { indexOfHandle } from "./handles.ts";

export type CallRequest = Omit<z.infer<typeof callRequest>, "arguments"> & {
  readonly arguments: Json;
  readonly received?: Received;
};

export type CallStore = Pick<Session, "evidence" | "commit" | "keep" | "restate">;

export function storeCall(
  session: CallStore,
  run: string,
  request: CallRequest,
  choice: Choice,
  position: number,
): CallCommand {
  const { scope } = session.evidence(run, "call.decided");
  const tool = scope.policy.tools.get(request.tool);
  const parameterOf = (name: string | null) => (name === null ? undefined : tool?.parameters.get(name));
  const { content: given, forms } = request.received ?? receiveArguments(request.arguments, request.forms);
  const sent: [string | null, Json][] = isRecord(given) ? Object.entries(given) : [[null, given]];
  // Models write null for an optional argument that they mean to leave out.
  const written = sent.filter(([name, content]) => content !== null || !parameterOf(name)?.optional);
  const handles = Object.entries(request.handles ?? {});

  const names = [...written, ...handles].map(([name]) => name);
  if (names.length > LIMITS.argumentsPerCall) {
    throw new Refusal("limit", `A call has at most ${LIMITS.argumentsPerCall} arguments (argumentsPerCall).`);
  }
  if (new Set(names).size < names.length)
    throw new Refusal("invalid", "An argument is given both as content and by handle.");

  const passed: Argument[] = [
    ...written.map(([name, content]) => ({ name: parameterOf(name)?.name ?? null, content: session.commit(content) })),
    ...handles.map(([name, handle]) => {
      const { index, content } = valueIn(scope.family, scope.run, indexOfHandle(handle));
      return { name: parameterOf(name)?.name ?? null, value: index, content: session.restate(content.commitment) };
    }),
  ];
  const isDeclared = tool && passed.every(({ name }) => name !== null);
  const undeclared: CallNames = { tool: request.tool, arguments: names };
  return {
    tool: tool?.name ?? null,
    names: isDeclared ? undefined : session.keep(undeclared),
    arguments: passed,
    forms: forms === NO_FORMS ? undefined : session.commit(forms as Json),
    choice,
    position,
  };
}

export function requireBatchSize({ length }: readonly CallRequest[]): void {
  if (length <= LIMITS.eventsPerBatch) return;
  throw new Refusal("limit", `At most ${LIMITS.eventsPerBatch} calls can be sent together (eventsPerBatch).`);
}

/**
 * The commands for calls that were sent together, from the place `first` on. It appends nothing, so what stops it
 * leaves nothing to undo.
 */
export function storeCalls(
  session: Session,
  run: string,
  calls: readonly CallRequest[],
  choice: Choice,
  first = 0,
): CallCommand[] {
  requireBatchSize(calls);
  const commands = calls.map((call, at) => storeCall(session, run, call, choice, first + at));
  if (commands.length > 1) session.foresee(run, commands);
  return commands;
}

/** Decides calls that were sent together, and returns their indexes. */
export const decideCalls = (
  session: Session,
  run: string,
  calls: readonly CallRequest[],
  choice: Choice,
  first = 0,
): number[] =>
  storeCalls(session, run, calls, choice, first).map((body) => session.execute(run, { type: "call.decided", body }));

/** Decides a request's stored call again. The caller supplies nothing of it. */
export function resumeCall(session: Session, run: string, request: number, ownValues = false): void {
  const { scope, content: held } = session.evidence(run, "call.decided");
  const body = storedCall(scope, request);
  const { caller, wire } = body.forms === undefined ? NO_FORMS : (held.get(session.restate(body.forms)) as CallForms);
  if (needsOwnValues([...caller, ...wire]) && !ownValues) {
    throw new Refusal(
      "conflict",
      "The record does not hold all of this call's arguments. Make the same call again to use its signatures.",
    );
  }
  for (const { content } of body.arguments) session.restate(content);
  session.execute(run, { type: "call.decided", body });
}

export function finishCall(session: Session, run: string, call: number, outcome: z.infer<typeof outcomeRequest>): void {
  session.evidence(run, "call.finished");
  const { status, aborted, stricter, screening } = outcome;
  const [reference, content] = [outcome.reference, outcome.result].map((part) =>
    part === undefined ? undefined : session.keep(part),
  );
  session.execute(run, {
    type: "call.finished",
    body: { call, status, aborted, reference, content, stricter, screening },
  });
}
