import type { Evidence } from "../../../flow/examine/trusted-set.ts";
import type { Value } from "../../../flow/run/state.ts";
import { unseenReply } from "../../../flow/wire/replies.ts";
import { unseenRequest } from "../../../flow/wire/requests.ts";
import type { Services, Session } from "../../core/index.ts";
import { type Api, createPace, pinApart, post } from "../../core/index.ts";
import { RUN_PARAMS } from "./run-post.ts";

const digests = new WeakMap<Value, string>();

/** Strikes out what the run has seen. A run only grows, so this can be done after the writer has moved on. */
async function strikeSeen({ scope, content }: Evidence, seen: readonly Value[], unseen: Set<string>): Promise<void> {
  const pace = createPace();
  for (const value of seen) {
    const held = content.find(value.content.commitment);
    if (held === undefined) continue;
    if (!digests.has(value)) {
      digests.set(value, await pinApart(scope.actor, held));
      await pace(0);
    }
    unseen.delete(digests.get(value) ?? "");
  }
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
      let found: { evidence: Evidence; seen: Value[] };
      const work = (session: Session) => {
        const evidence = run === params.run ? session.evidence(run, "value.read") : session.recorded(run);
        found = { evidence, seen: [...evidence.scope.run.read, ...evidence.scope.run.said] };
      };
      const { evidence, seen } = await gate.inRun({ run, actor, work, reply: () => found });
      await strikeSeen(evidence, seen, unseen);
      next = evidence.scope.run.opened.body.continues?.run;
      own ??= body.own?.filter((digest) => unseen.delete(digest));
    } while (next !== undefined && unseen.size > 0);
    return { unseen: [...unseen, ...(own ?? [])] };
  });
}
