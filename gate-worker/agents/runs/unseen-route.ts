import { computePin } from "../../../flow/content/pin.ts";
import { requireOwner } from "../../../flow/decide/guards.ts";
import type { Value } from "../../../flow/run/state.ts";
import { unseenReply } from "../../../flow/wire/replies.ts";
import { unseenRequest } from "../../../flow/wire/requests.ts";
import type { Services, Session } from "../../core/index.ts";
import { type Api, post } from "../../core/index.ts";
import { RUN_PARAMS } from "./run-post.ts";

const digests = new WeakMap<Value, string>();

function unseenIn(session: Session, run: string, asked: readonly string[]): string[] {
  const { scope, content } = session.evidence(run, "value.read");
  requireOwner(scope);
  const unseen = new Set(asked);
  for (const value of [...scope.run.read, ...scope.run.said]) {
    const held = content.find(value.content.commitment);
    if (held === undefined) continue;
    const digest = digests.get(value) ?? computePin(held);
    digests.set(value, digest);
    unseen.delete(digest);
  }
  return [...unseen];
}

export function unseenRoute(api: Api, { gate }: Services): void {
  const summary = "Which of these the run's model has neither read nor written. It writes nothing";
  const route = { path: "/runs/{run}/unseen", summary, params: RUN_PARAMS, body: unseenRequest, reply: unseenReply };
  post(api, route, ({ actor }, { run }, body) => {
    let unseen: string[] = [];
    const work = (session: Session) => {
      unseen = unseenIn(session, run, body.digests);
    };
    return gate.inRun({ run, actor, work, reply: () => ({ unseen }) });
  });
}
