import type { z } from "zod";
import { Refusal } from "../../../flow/refusal.ts";
import { valueIn } from "../../../flow/run/state.ts";
import type {
  branchRequest,
  computeRequest,
  planRequest,
  readRequest,
  writeRequest,
} from "../../../flow/wire/requests.ts";
import type { Session } from "../../core/index.ts";
import { indexOfHandle, parseChoice } from "./handles.ts";

export function writeValue(session: Session, run: string, request: z.infer<typeof writeRequest>): number {
  session.evidence(run, "value.written");
  const body = { content: session.keep(request.content), choice: parseChoice(request) };
  return session.execute(run, { type: "value.written", body });
}

export function computeValue(session: Session, run: string, request: z.infer<typeof computeRequest>): number {
  const { compute } = request;
  const operands = request.operands.map(indexOfHandle);
  const content = session.compute(run, compute, operands);
  const parameters = session.commit(compute);
  const body = { operation: compute.operation, parameters, operands, content, choice: parseChoice(request) };
  return session.execute(run, { type: "value.computed", body });
}

export function readValue(session: Session, run: string, request: z.infer<typeof readRequest>): number {
  const { scope } = session.evidence(run, "value.read");
  const { index, content } = valueIn(scope.family, scope.run, indexOfHandle(request.value));
  return session.execute(run, {
    type: "value.read",
    body: { value: index, content: session.restate(content.commitment) },
  });
}

export function recordPlan(session: Session, run: string, request: z.infer<typeof planRequest>): number {
  return session.execute(run, { type: "plan.recorded", body: { content: session.commit(request.content) } });
}

/** The plan's runtime learns the condition, so it can be no more than a boolean or a count. */
export function branchPlan(session: Session, run: string, request: z.infer<typeof branchRequest>): number {
  const { scope, content } = session.evidence(run, "plan.branched");
  const condition = valueIn(scope.family, scope.run, indexOfHandle(request.condition));
  const { commitment } = condition.content;
  const held = content.get(commitment);
  if (typeof held !== "boolean" && !Number.isInteger(held))
    throw new Refusal("invalid", "A branch needs a boolean or an integer.");
  const body = { plan: indexOfHandle(request.plan), condition: condition.index, content: session.restate(commitment) };
  return session.execute(run, { type: "plan.branched", body });
}
