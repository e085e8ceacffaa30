import { assumeEvent, type Event } from "../../flow/events/event.ts";
import { runId } from "../../flow/events/scalars.ts";
import { rootRunId, runStream } from "../../flow/events/streams.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { LogReader } from "../../ledger/log.ts";

/** A run is held and erased together with its whole family, since they share their values. */
export async function findRoot(log: LogReader, typed: string): Promise<{ run: string; opened: Event<"run.opened"> }> {
  const { data: id } = runId.safeParse(typed.trim());
  if (id === undefined) throw new Refusal("invalid", "A run's id is r_ and 22 characters, as on the run's page.");
  const run = rootRunId(id);
  const [opened] = (await log.stream(runStream(run))).map(assumeEvent);
  if (opened?.type !== "run.opened") throw new Refusal("not-found", `There is no run ${run}.`);
  return { run, opened };
}
