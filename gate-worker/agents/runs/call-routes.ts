import { requireOwner } from "../../../flow/decide/guards.ts";
import { callIn } from "../../../flow/run/state.ts";
import { callStateReply, callsReply, outcomeReply } from "../../../flow/wire/replies.ts";
import { callsRequest, outcomeRequest } from "../../../flow/wire/requests.ts";
import type { Services } from "../../core/index.ts";
import { type Api, get, NO_PARAMS, post } from "../../core/index.ts";
import { decideBatch } from "./batch.ts";
import { finishCall } from "./calls.ts";
import { eventIn, formatValueHandle, parseChoice } from "./handles.ts";
import { indexParam, RUN_PARAMS } from "./run-post.ts";

export function callRoutes(api: Api, services: Services): void {
  const calls = {
    path: "/runs/{run}/calls",
    summary: "Decide a call, or several that were sent together",
    params: RUN_PARAMS,
    body: callsRequest,
    reply: callsReply,
  };
  post(api, calls, (caller, { run }, body) => decideBatch(services, caller, run, body.calls, parseChoice(body)));

  const params = RUN_PARAMS.extend({ call: indexParam });
  get(
    api,
    { path: "/runs/{run}/calls/{call}", summary: "A call's outcome", params, query: NO_PARAMS, reply: callStateReply },
    (key, { run, call }) =>
      services.gate.inspect(run, key, (scope) => {
        requireOwner(scope);
        const { finished } = callIn(scope.family, scope.run, call);
        if (!finished) return { outcome: null };
        const value = scope.family.values.has(finished.index) ? formatValueHandle(finished.index) : undefined;
        return { outcome: { status: finished.status, aborted: finished.aborted, value } };
      }),
  );

  const outcome = {
    path: "/runs/{run}/calls/{call}/outcome",
    summary: "Report a call's outcome, and attest its result",
    params,
    body: outcomeRequest,
    reply: outcomeReply,
  };
  post(api, outcome, (caller, { run, call }, body) =>
    services.gate.inRun({
      run,
      work: (session) => finishCall(session, run, call, body),
      reply(written) {
        const { index, body } = eventIn(written, "call.finished");
        return { value: body.content === undefined ? undefined : formatValueHandle(index), label: body.label };
      },
      ...caller,
    }),
  );
}
