import { LRUCache } from "lru-cache";
import type { Event } from "../../../../flow/events/event.ts";
import { runId } from "../../../../flow/events/scalars.ts";
import { rootRunId, runStream } from "../../../../flow/events/streams.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import type { Services } from "../../../core/index.ts";
import { familyEvents, kept } from "../../../core/index.ts";
import { type Reader, reaches } from "../../queries/reader.ts";
import { buildGraph } from "./graph.ts";
import { type LabelState, listLabelStates } from "./label-states.ts";
import type { Graph } from "./node.ts";

/** A root run and its children, as their checked leaves tell it. */
export interface History {
  readonly opened: Event<"run.opened">;
  readonly events: readonly Event[];
  readonly graph: Graph;
  /** One for each event. */
  readonly states: readonly LabelState[];
  /** The size of the log up to which it is complete. Infinite once every run in it has ended. */
  readonly completeUntil: number;
}

const EVENTS_REMEMBERED = 50_000;

const rememberedOf = kept(
  () => new LRUCache<string, History>({ maxSize: EVENTS_REMEMBERED, sizeCalculation: ({ events }) => events.length }),
);

async function readHistory(services: Services, root: string): Promise<History | undefined> {
  const { size } = services.log.head;
  const known = rememberedOf(services).get(root);
  if (known && known.completeUntil >= size) return known;
  const events = await familyEvents(services.log, root);
  const [opened] = events;
  if (opened?.type !== "run.opened") return undefined;
  const count = (wanted: string) => events.filter(({ type }) => type === wanted).length;
  const completeUntil = count("run.opened") === count("run.closed") ? Number.POSITIVE_INFINITY : size;
  const graph = buildGraph(events);
  const history = { opened, events, graph, states: listLabelStates(events, graph), completeUntil };
  rememberedOf(services).set(root, history);
  return history;
}

/** A run outside the reader's systems looks like one that is absent. */
export async function readRunHistory(services: Services, reader: Reader, run: string): Promise<History> {
  const history = runId.safeParse(run).success ? await readHistory(services, rootRunId(run)) : undefined;
  const isThere = history?.events.some(({ stream }) => stream === runStream(run));
  if (history && isThere && reaches(reader, [history.opened.body.system])) return history;
  throw new Refusal("not-found", "There is no such run that you may read.");
}
