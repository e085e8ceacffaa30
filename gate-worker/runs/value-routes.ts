import { computeResult } from "../../flow/examine/computed.ts";
import { Refusal } from "../../flow/refusal.ts";
import { valueIn } from "../../flow/run/state.ts";
import { branchReply, planReply, readReply, valueReply } from "../../flow/wire/replies.ts";
import {
  attestRequest,
  branchRequest,
  computeRequest,
  planRequest,
  readRequest,
  writeRequest,
} from "../../flow/wire/requests.ts";
import type { Api } from "../api/api.ts";
import type { Written } from "../gate/gate.ts";
import type { Services } from "../services.ts";
import { attest } from "./attest.ts";
import { contentIn } from "./decision.ts";
import { choiceOf, eventIn, eventsIn, indexOfHandle, planHandleOf, valueHandleOf } from "./handles.ts";
import { runPost } from "./run-post.ts";

const valueReplyOf = (type: "value.attested" | "value.written" | "value.computed") => (written: Written) => {
  const { index, body } = eventIn(written, type);
  return { value: valueHandleOf(index), label: body.label };
};

export function valueRoutes(api: Api, services: Services): void {
  runPost(
    api,
    services,
    { path: "sources", summary: "Attest a value from a source or a list", body: attestRequest, reply: valueReply },
    attest,
    valueReplyOf("value.attested"),
  );

  runPost(
    api,
    services,
    { path: "values", summary: "Record a value that a model or a plan wrote", body: writeRequest, reply: valueReply },
    (session, run, body) =>
      session.execute(run, {
        type: "value.written",
        body: { content: session.commit(body.content), choice: choiceOf(body) },
      }),
    valueReplyOf("value.written"),
  );

  runPost(
    api,
    services,
    {
      path: "operations",
      summary: "Have the gate compute a value from others",
      body: computeRequest,
      reply: valueReply,
    },
    (session, run, { compute, ...body }) => {
      const operands = body.operands.map(indexOfHandle);
      const result = computeResult(session.evidence(run, "value.computed"), compute, operands);
      const [parameters, content] = [session.commit(compute), session.commit(result)];
      session.execute(run, {
        type: "value.computed",
        body: { operation: compute.operation, parameters, operands, content, choice: choiceOf(body) },
      });
    },
    valueReplyOf("value.computed"),
  );

  runPost(
    api,
    services,
    { path: "reads", summary: "Read a value, which joins it to the context", body: readRequest, reply: readReply },
    (session, run, body) => {
      const { family, run: state } = session.evidence(run, "value.read").scope;
      const value = valueIn(family, state, indexOfHandle(body.value));
      session.execute(run, {
        type: "value.read",
        body: { value: value.index, content: session.restate(value.content.commitment) },
      });
    },
    (written) => {
      const { body } = eventIn(written, "value.read");
      return { content: contentIn(written, body.content), label: body.label, context: body.link.label };
    },
  );
}

export function planRoutes(api: Api, services: Services): void {
  runPost(
    api,
    services,
    {
      path: "plans",
      summary: "Record a plan, labelled by the context as it is now",
      body: planRequest,
      reply: planReply,
    },
    (session, run, body) =>
      session.execute(run, { type: "plan.recorded", body: { content: session.commit(body.content) } }),
    (written) => {
      const { index, body } = eventIn(written, "plan.recorded");
      return { plan: planHandleOf(index), label: body.label };
    },
  );

  runPost(
    api,
    services,
    { path: "branches", summary: "Branch or loop a plan on a value", body: branchRequest, reply: branchReply },
    (session, run, body) => {
      const { scope, content } = session.evidence(run, "plan.branched");
      const condition = valueIn(scope.family, scope.run, indexOfHandle(body.condition));
      const held = content.get(condition.content.commitment);
      if (typeof held !== "boolean" && !Number.isInteger(held))
        throw new Refusal("invalid", "A branch needs a boolean or an integer.");
      session.execute(run, {
        type: "plan.branched",
        body: {
          plan: indexOfHandle(body.plan),
          condition: condition.index,
          content: session.restate(condition.content.commitment),
        },
      });
    },
    (written) => {
      const { index, body } = eventIn(written, "plan.branched");
      const condition = contentIn(written, body.content) as boolean | number;
      return {
        plan: planHandleOf(index),
        label: body.label,
        condition,
        endorsed: eventsIn(written, "declassified").length > 0,
      };
    },
  );
}
