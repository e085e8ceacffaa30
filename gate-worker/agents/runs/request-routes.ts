import { z } from "zod";
import { decision, requestReply } from "../../../flow/wire/replies.ts";
import { resumeRequest } from "../../../flow/wire/requests.ts";
import type { Services } from "../../core/index.ts";
import { type Api, get, post } from "../../core/index.ts";
import { resumeCall } from "./calls.ts";
import { toDecision } from "./decision.ts";
import { eventIn } from "./handles.ts";
import { findRequest, toRequestReply, waitForRequest } from "./requests.ts";
import { indexParam } from "./run-post.ts";

/** Below the minute after which proxies and clients commonly give up. */
const LONGEST_WAIT_SECONDS = 55;

const params = z.object({ request: indexParam });
const body = z.strictObject({});
const query = z.object({
  wait: z.coerce.number().min(0).max(LONGEST_WAIT_SECONDS).default(0).describe("Seconds to wait while it is open"),
});

export function requestRoutes(api: Api, services: Services): void {
  const { gate, publicUrl } = services;

  const status = {
    path: "/requests/{request}",
    summary: "A request's status, by long poll",
    params,
    query,
    reply: requestReply,
  };
  get(api, status, async (key, { request }, { wait }, signal) =>
    waitForRequest(services, key, await findRequest(services, request), wait * 1000, signal),
  );

  const resume = {
    path: "/requests/{request}/resume",
    summary: "Decide a request's stored call again",
    params,
    body: resumeRequest,
    reply: decision,
  };
  post(api, resume, async (caller, { request }, { ownValues }) => {
    const { run } = await findRequest(services, request);
    const { repeatable } = caller;
    return gate.inRun({
      ...caller,
      // One key serves every process that resumes a request, whether or not it still has the arguments.
      repeatable:
        repeatable && ownValues ? { ...repeatable, request: `/v1/requests/${request}/resume\n{}` } : repeatable,
      run,
      work: (session) => resumeCall(session, run, request, ownValues),
      reply: (written) => toDecision(publicUrl, written, eventIn(written, "call.decided")),
    });
  });

  const withdraw = {
    path: "/requests/{request}/withdraw",
    summary: "Withdraw a request",
    params,
    body,
    reply: requestReply,
  };
  post(api, withdraw, async (caller, { request }) => {
    const { run, opened } = await findRequest(services, request);
    return gate.inRun({
      ...caller,
      run,
      work: (session) => session.execute(run, { type: "request.withdrawn", body: { request } }),
      reply: () => toRequestReply(services, { run, opened }, "withdrawn"),
    });
  });
}
