import { computePin } from "../../../flow/content/pin.ts";
import type { Evidence } from "../../../flow/examine/trusted-set.ts";
import type { Value } from "../../../flow/run/state.ts";
import { unseenReply } from "../../../flow/wire/replies.ts";
import { unseenRequest } from "../../../flow/wire/requests.ts";
import type { Services, Session } from "../../core/index.ts";
import { type Api, post } from "../../core/index.ts";
import { RUN_PARAMS } from "./run-post.ts";

const digests = new WeakMap<Value, string>();

/** Strikes out what the run has seen, and gives the run that it continues, if any. */
function strikeSeen({ scope, content }: Evidence, unseen: Set<string>): string | undefined {
  for (const value of [...scope.run.read, ...scope.run.said]) {
    const held = content.find(value.content.commitment);
    if (held === undefined) continue;
    const digest = digests.get(value) ?? computePin(held);
    digests.set(value, digest);
    unseen.delete(digest);
  }
  return scope.run.opened.body.continues?.run;
}

export function unseenRoute(api: Api, { gate }: Services): void {
  const summary = "Which of these the run's model has neither read nor written. It writes nothing";
  const route = { path: "/runs/{run}/unseen", summary, params: RUN_PARAMS, body: unseenRequest, reply: unseenReply };
  post(api, route, async ({ actor }, params, body) => {
    const unseen = new Set(body.digests);
    let own: string[] | undefined;
    let next: string | undefined = params.run;
    do {
      const run: string = next;
      const work = (session: Session) => {
        next = strikeSeen(run === params.run ? session.evidence(run, "value.read") : session.recorded(run), unseen);
      };
      await gate.inRun({ run, actor, work, reply: () => undefined });
      own ??= body.own?.filter((digest) => unseen.delete(digest));
    } while (next !== undefined && unseen.size > 0);
    return { unseen: [...unseen, ...(own ?? [])] };
  });
}
