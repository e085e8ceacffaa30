import { requireOwner } from "../../../flow/decide/guards.ts";
import { withUnseen } from "../../../flow/run/unseen.ts";
import { closeReply, runReply, runStateReply } from "../../../flow/wire/replies.ts";
import { closeRequest, forkRequest, openRequest } from "../../../flow/wire/requests.ts";
import type { Services, Session, Written } from "../../core/index.ts";
import { type Api, get, NO_PARAMS, post, randomId } from "../../core/index.ts";
import { enterSilentTurn } from "./attest.ts";
import { eventIn, eventsIn, formatValueHandle, indexOfHandle } from "./handles.ts";
import { closeRun, forkRun, openRun, systemFor, toRunReply } from "./lifecycle.ts";
import { RUN_PARAMS, runPost } from "./run-post.ts";

export function runRoutes(api: Api, services: Services): void {
  const { gate } = services;
  const opened = (written: Written) => toRunReply(services, eventIn(written, "run.opened"));

  post(
    api,
    { path: "/runs", summary: "Open a run", params: NO_PARAMS, body: openRequest, reply: runReply },
    async (caller, _, body) => {
      const system = systemFor(gate.governance, caller.actor, body.system);
      const run = randomId("r");
      // The model and the agent's version may change between two turns, so they are no part of the comparison.
      const resumable = body.conversation !== undefined && {
        key: `conversation ${caller.actor} ${system} ${body.conversation}`,
        request: body.person === undefined ? "" : services.pseudonyms.person(body.person),
      };
      const reply = await gate.inRun({
        actor: caller.actor,
        bytes: caller.bytes,
        repeatable: resumable || caller.repeatable,
        run,
        opens: system,
        work: (session) => openRun(services, session, run, Object.assign({}, body, { system, imported: false })),
        reply: opened,
      });
      if (reply.run === run || !resumable || body.context) return reply;
      const work = (session: Session) => enterSilentTurn(session, reply.run);
      return gate.inRun({ actor: caller.actor, run: reply.run, work, reply: () => reply });
    },
  );

  get(
    api,
    { path: "/runs/{run}", summary: "A run's label state", params: RUN_PARAMS, query: NO_PARAMS, reply: runStateReply },
    (key, { run }) =>
      gate.inspect(run, key, (scope) => {
        requireOwner(scope);
        const { opened, closed, context } = scope.run;
        return {
          ...toRunReply(services, opened),
          closed,
          context: context.link === null ? null : withUnseen(scope, context).label,
          bitsSpent: scope.family.bitsSpent,
        };
      }),
  );

  runPost(
    api,
    services,
    { path: "children", summary: "Open a child run", body: forkRequest, reply: runReply },
    (session, run, body) => forkRun(services, session, run, body),
    opened,
  );

  runPost(
    api,
    services,
    {
      path: "close",
      summary: "Close a run, with its children and its requests",
      body: closeRequest,
      reply: closeReply,
    },
    (session, run, { returns }) => closeRun(session, run, returns === undefined ? undefined : indexOfHandle(returns)),
    (written) => {
      const [returned] = eventsIn(written, "run.returned");
      return { returned: returned && { value: formatValueHandle(returned.index), label: returned.body.label } };
    },
  );
}
