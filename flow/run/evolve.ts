import type { Event, RunEventType } from "../events/event.ts";
import { runOfStream } from "../events/streams.ts";
import type { Governance } from "../governance/state.ts";
import { isUntrusted } from "../label.ts";
import { attestedResult, attestedSource, expectedResult } from "./attestation.ts";
import { insideBranch } from "./branch.ts";
import { goesAhead, resolveCallInputs } from "./call-inputs.ts";
import { carriedInto } from "./carried.ts";
import { computation } from "./computation.ts";
import { afterReading } from "./context.ts";
import { resolveDecider } from "./decider.ts";
import { EMPTY_CONTEXT, joinProvenance } from "./provenance.ts";
import { firstAsking, isRefused } from "./same-call.ts";
import { type CommandSite, resolveScope, type Scope } from "./scope.ts";
import {
  type Call,
  callIn,
  type Family,
  planIn,
  type Request,
  requestIn,
  requireRun,
  type Value,
  valueIn,
} from "./state.ts";
import { withUnseen } from "./unseen.ts";

const PARTS_OF_A_DECISION = new Set(["call.decided", "declassified", "request.opened", "request.overtaken"]);

export function eventSite(governance: Governance, family: Family, event: Event): CommandSite {
  const { actor, index, time } = event;
  return { governance, family, runId: runOfStream(event.stream) ?? "", actor, index, time };
}

/** Folds one event of a run into its family's state, in place. The gate and the worker both call this. */
export function evolve(governance: Governance, family: Family, event: Event<RunEventType>): void {
  const place = eventSite(governance, family, event);
  if (event.type === "run.opened") open(place, event);
  else evolveRun(resolveScope(place), event);
}

function open({ family, runId }: CommandSite, opened: Event<"run.opened">): void {
  const parent = opened.body.parent === undefined ? undefined : requireRun(family, opened.body.parent);
  const context = parent?.context ?? { link: null, ...joinProvenance(EMPTY_CONTEXT, carriedInto({ parent, opened })) };
  family.bitsSpent += opened.body.continues?.bitsSpent ?? 0;
  family.listBitsSpent += opened.body.continues?.listBitsSpent ?? 0;
  family.runs.set(runId, {
    id: runId,
    opened,
    parent,
    context,
    together: undefined,
    attested: [],
    read: [],
    said: [],
    closed: false,
  });
}

function evolveRun(scope: Scope, event: Exclude<Event<RunEventType>, { type: "run.opened" }>): void {
  const { family, run, index } = scope;
  if (!PARTS_OF_A_DECISION.has(event.type)) run.together = undefined;

  switch (event.type) {
    case "run.forked":
      return;
    case "run.returned": {
      const child = requireRun(family, event.body.child);
      const returned = valueIn(family, child, event.body.value);
      addValue(scope, event.body.content, joinProvenance(returned, withUnseen(scope, child.context)));
      return;
    }
    case "run.closed":
      run.closed = true;
      return;
    case "value.attested": {
      const { content, link } = event.body;
      const value = addValue(scope, content, attestedSource(scope, event.body));
      run.attested.push(value);
      if (link) read(scope, value);
      return;
    }
    case "value.written": {
      const { label, origins } = resolveDecider(scope, event.body.choice);
      const value = addValue(scope, event.body.content, { label, origins });
      const { plan, parents, stricter } = event.body.choice;
      if (plan === undefined && !parents && !stricter && run.context.link !== null) run.said.push(value);
      return;
    }
    case "value.computed":
      addValue(scope, event.body.content, computation(scope, event.body));
      return;
    case "value.read":
      read(scope, valueIn(family, run, event.body.value));
      return;
    case "plan.recorded": {
      const { label, origins } = resolveDecider(scope, {});
      family.plans.set(index, { index, run: run.id, label, origins });
      return;
    }
    case "plan.branched": {
      const { plan, condition } = event.body;
      const inside = insideBranch(planIn(family, run, plan), valueIn(family, run, condition), false);
      family.plans.set(index, { index, run: run.id, ...inside, branch: { plan, condition } });
      return;
    }
    case "call.decided":
      addCall(scope, event);
      return;
    case "call.finished": {
      const { content, link } = event.body;
      const call = callIn(family, run, event.body.call);
      call.finished = { index, status: event.body.status, aborted: event.body.aborted };
      if (event.body.status === "ok") noteSuccess(family, call);
      if (content === undefined) return;
      const value = addValue(scope, content, attestedResult(scope, call, event.body));
      run.attested.push(value);
      if (link) read(scope, value);
      return;
    }
    case "declassified":
      spend(scope, event);
      return;
    case "request.opened":
      addRequest(family, { opened: event, run: run.id, signatures: [], recorded: "open" });
      return;
    case "request.signed": {
      const request = requestIn(family, run, event.body.request);
      request.signatures.push(event);
      request.recorded = event.body.status;
      if (isRefused(request)) family.refused.push(request);
      return;
    }
    case "request.withdrawn":
      requestIn(family, run, event.body.request).recorded = "withdrawn";
      return;
    case "request.overtaken":
      requestIn(family, run, event.body.request).recorded = "overtaken";
      return;
    default:
      event satisfies never;
  }
}

function addValue(
  { family, run, index }: Scope,
  commitment: string,
  { label, origins, exact, fields }: Pick<Value, "label" | "origins" | "exact" | "fields">,
): Value {
  const value = { index, run: run.id, content: { at: index, commitment }, label, origins, exact, fields };
  family.values.set(index, value);
  return value;
}

function read(scope: Scope, value: Value): void {
  scope.run.context = afterReading(scope, value);
  scope.run.read.push(value);
}

function addCall(scope: Scope, decided: Event<"call.decided">): void {
  const { family, run, index, policy } = scope;
  const { body } = decided;
  const { context, decider, inputs, joined } = resolveCallInputs(scope, body);
  const tool = body.tool === null ? undefined : policy.tools.get(body.tool);
  const { label, origins } = joined;
  family.calls.set(index, {
    index,
    run: run.id,
    label,
    origins,
    decided,
    decider,
    inputs,
    declared: tool,
    finished: undefined,
  });
  run.together = { context, count: body.position + 1 };
  if (!goesAhead(body)) return;

  if (body.resumes !== undefined && body.verdict === "allow") requestIn(family, run, body.resumes).recorded = "used";
  if (body.link) run.context = afterReading(scope, expectedResult(joined, tool?.result, index));
  body.arguments.forEach(({ name, content }, position) => {
    const type = name === null ? undefined : tool?.parameters.get(name)?.type;
    if (isUntrusted(inputs[position]?.label ?? label)) family.sent.push({ at: index, commitment: content, type });
  });
}

function addRequest(family: Family, request: Request): void {
  const { requests, requestsByTool, requestsByCall } = family;
  const [{ index, body }, first] = [request.opened, firstAsking(family, request)];
  requests.set(index, request);
  if (!requestsByTool.get(body.tool)?.push(request)) requestsByTool.set(body.tool, [request]);
  if (!requestsByCall.get(first)?.push(request)) requestsByCall.set(first, [request]);
}

function noteSuccess({ succeeded }: Family, call: Call): void {
  const { tool } = call.decided.body;
  if (tool !== null && !succeeded.get(tool)?.push(call)) succeeded.set(tool, [call]);
}

function spend({ family, run }: Scope, { body }: Event<"declassified">): void {
  if (body.channel.name === "typed") {
    family.bitsSpent += body.channel.bits;
    family.listBitsSpent += body.channel.listBits ?? 0;
  }
  const served = family.plans.get(body.serves);
  if (!served?.branch) return;
  const { plan, condition } = served.branch;
  const inside = insideBranch(planIn(family, run, plan), valueIn(family, run, condition), true);
  family.plans.set(body.serves, { ...served, ...inside });
}
