import { setImmediate } from "node:timers/promises";
import { assumeEvent, type Event, isRunEvent, type RunEventType } from "../../flow/events/event.ts";
import { rootRunId, runOfStream } from "../../flow/events/streams.ts";
import { RunContent } from "../../flow/examine/content.ts";
import type { Json } from "../../flow/json.ts";
import type { LogReader } from "../../ledger/log.ts";
import { familyEvents, listContentRefs } from "../core/index.ts";

type RunEvents = Event<RunEventType>[];

/** A root run with its descendants, and the content that is left of them. */
export interface PastRun {
  readonly events: RunEvents;
  readonly content: RunContent;
}

const RUNS_PER_READ = 50;

async function* withContent(log: LogReader, families: readonly RunEvents[]): AsyncIterable<PastRun> {
  for (let start = 0; start < families.length; start += RUNS_PER_READ) {
    const batch = families.slice(start, start + RUNS_PER_READ);
    const openings = await log.content(listContentRefs(batch.flat()));
    for (const events of batch) {
      const content = new RunContent();
      for (const { commitment } of listContentRefs(events)) {
        const opening = openings.get(commitment);
        if (opening) content.add(commitment, opening.content as Json);
      }
      yield { events, content };
      // The gate may share this thread.
      await setImmediate();
    }
  }
}

/** Every run of a system that has a call among the events `from` up to `to`, each whole. Only open runs stay in memory. */
export async function* pastRuns(
  log: LogReader,
  system: string,
  from: number,
  to: number,
  onProgress?: (done: number, total: number) => void,
): AsyncIterable<PastRun> {
  const open = new Map<string, RunEvents>();
  const take = async (roots: Iterable<string>) => {
    const families: RunEvents[] = [];
    for (const root of roots) {
      const seen = open.get(root) ?? [];
      open.delete(root);
      if (!seen.some((event) => event.type === "call.decided" && event.body.system === system)) continue;
      const isWhole = seen[0]?.type === "run.opened" && seen[0].body.parent === undefined;
      families.push(isWhole ? seen : (await familyEvents(log, root)).filter(({ index }) => index < to));
    }
    return withContent(log, families);
  };

  for await (const leaves of log.read(from, to)) {
    const closed: string[] = [];
    for (const event of leaves.map(assumeEvent).filter(isRunEvent)) {
      const run = runOfStream(event.stream) ?? "";
      const events = open.get(rootRunId(run)) ?? [];
      open.set(rootRunId(run), events);
      events.push(event);
      if (event.type === "run.closed" && run === rootRunId(run)) closed.push(run);
    }
    yield* await take(closed);
    onProgress?.((leaves.at(-1)?.entry.index ?? to) + 1 - from, to - from);
  }
  yield* await take([...open.keys()]);
}
