import { liveRequests } from "../../../flow/decide/run.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { rootRunId, runOfStream } from "../../../flow/events/streams.ts";
import type { Services } from "../../core/index.ts";
import { closeRun } from "./lifecycle.ts";

/**
 * Each open run costs the gate and the worker a little memory, so one that its agent has forgotten must end some day.
 * Its conversation can still go on, in a new run.
 */
export const IDLE_MS = 30 * 86_400_000;

/** Closes the families in which nothing has happened for `IDLE_MS`, and no request is waiting. */
export async function closeIdleRuns({ log, gate, clock }: Services): Promise<void> {
  const since = new Date(clock() - IDLE_MS).toISOString();
  const latest = new Map<string, { index: number; time: string }>();
  for (const head of log.openStreams()) {
    const run = runOfStream(head.stream);
    if (run !== undefined && head.index > (latest.get(rootRunId(run))?.index ?? -1)) latest.set(rootRunId(run), head);
  }
  for (const [run, { time }] of latest) {
    if (time >= since) continue;
    await gate.inRun({
      run,
      actor: CONSOLE,
      work(session) {
        const scope = session.scope(run);
        if (!scope.run.closed && liveRequests(scope).length === 0) closeRun(session, run);
      },
      reply: () => undefined,
    });
  }
}
