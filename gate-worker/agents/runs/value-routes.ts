import { branchReply, planReply, readReply, valueReply } from "../../../flow/wire/replies.ts";
import {
  attestRequest,
  branchRequest,
  computeRequest,
  planRequest,
  readRequest,
  writeRequest,
} from "../../../flow/wire/requests.ts";
import { type Api, post, type Services, type Session, type Written } from "../../core/index.ts";
import { attest, findSource } from "./attest.ts";
import { contentIn } from "./decision.ts";
import { eventIn, eventsIn, formatPlanHandle, formatValueHandle } from "./handles.ts";
import { RUN_PARAMS, runPost } from "./run-post.ts";
import { branchPlan, computeValue, readValue, recordPlan, writeValue } from "./values.ts";

const valueReplyOf = (type: "value.attested" | "value.written" | "value.computed") => (written: Written) => {
  const { index, body } = eventIn(written, type);
  return { value: formatValueHandle(index), label: body.label };
};

export function valueRoutes(api: Api, services: Services): void {
  const summary = "Attest a value from a source or a list";
  const sources = { path: "/runs/{run}/sources", summary, params: RUN_PARAMS, body: attestRequest, reply: valueReply };
  post(api, sources, async (caller, { run }, body) => {
    const source = await findSource(services, caller.actor, run, body);
    const work = (session: Session) => attest(session, run, { ...body, source });
    return services.gate.inRun({ run, work, reply: valueReplyOf("value.attested"), ...caller });
  });

  runPost(
    api,
    services,
    { path: "values", summary: "Record a value that a model or a plan wrote", body: writeRequest, reply: valueReply },
    writeValue,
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
    computeValue,
    valueReplyOf("value.computed"),
  );

  runPost(
    api,
    services,
    { path: "reads", summary: "Read a value, which joins it to the context", body: readRequest, reply: readReply },
    readValue,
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
    recordPlan,
    (written) => {
      const { index, body } = eventIn(written, "plan.recorded");
      return { plan: formatPlanHandle(index), label: body.label };
    },
  );

  runPost(
    api,
    services,
    { path: "branches", summary: "Branch or loop a plan on a value", body: branchRequest, reply: branchReply },
    branchPlan,
    (written) => {
      const { index, body } = eventIn(written, "plan.branched");
      const condition = contentIn(written, body.content) as boolean | number;
      return {
        plan: formatPlanHandle(index),
        label: body.label,
        condition,
        endorsed: eventsIn(written, "declassified").length > 0,
      };
    },
  );
}
