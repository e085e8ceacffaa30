import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { OPERATIONS } from "../../../flow/events/streams.ts";
import type { LogReader } from "../../../ledger/log.ts";
import type { SavedCheckpoint } from "../../../ledger/saved-checkpoint.ts";
import { precedes } from "../../../ledger/succession.ts";
import { HEARTBEAT_SECONDS } from "../heartbeat.ts";
import type { Known } from "./known.ts";

/** Why a log cannot go on under its name: something was signed that it lacks, or may have been. */
export type Doubt = "lacks-signed" | "stale-folder" | "several-instances" | "asked";

const PAGE = 500;

/** The newest checkpoint that the log does not extend. A predecessor's was declared when the log began. */
export async function firstUnmet(log: LogReader, { all }: Known): Promise<SavedCheckpoint | undefined> {
  for (const checkpoint of all.filter(({ origin }) => !precedes(origin, log.origin))) {
    const { origin, size, root } = checkpoint;
    if (origin !== log.origin || size > log.head.size || (await log.rootAt(size)) !== root) return checkpoint;
  }
  return undefined;
}

/** For a log that has taken all that a mirror could give. A mirror lags, so it cannot show that nothing came after it. */
export async function findDoubt(log: LogReader, known: Known, mayLackFolders: boolean): Promise<Doubt | undefined> {
  if (await firstUnmet(log, known)) return "lacks-signed";
  if (!known.kept.some(({ origin, size }) => origin === log.origin && size === log.head.size)) return "stale-folder";
  return mayLackFolders && (await hadSeveralInstances(log)) ? "several-instances" : undefined;
}

/** Whether servers ran side by side in the log's last two heartbeats. Each may have signed into a folder of its own. */
async function hadSeveralInstances(log: LogReader): Promise<boolean> {
  const running = new Set<string>();
  for (const { type, body } of await lastOperations(log, 2 * HEARTBEAT_SECONDS * 1000)) {
    if (type !== "server.started" && type !== "server.heartbeat" && type !== "server.stopped") continue;
    if (running.add(body.instance).size > 1) return true;
    if (type === "server.stopped") running.delete(body.instance);
  }
  return false;
}

async function lastOperations(log: LogReader, milliseconds: number): Promise<Event[]> {
  const [last] = await log.leaves([log.head.size - 1]);
  const isRecent = ({ time }: Event) => Date.parse(last?.entry.time ?? time) - Date.parse(time) <= milliseconds;
  let events: Event[] = [];
  for (let isFull = true; isFull; ) {
    const page = (await log.streamTail(OPERATIONS, PAGE, events[0]?.index)).map(assumeEvent).filter(isRecent);
    events = [...page, ...events];
    isFull = page.length === PAGE;
  }
  return events;
}
