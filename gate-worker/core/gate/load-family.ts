import { assumeEvent, type Event, isRunEvent, type RunEventType } from "../../../flow/events/event.ts";
import { runStream } from "../../../flow/events/streams.ts";
import { RunContent } from "../../../flow/examine/content.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { listCommitments } from "../../../flow/replay/commitments.ts";
import { evolve } from "../../../flow/run/evolve.ts";
import { type Family, initialFamily } from "../../../flow/run/state.ts";
import type { ContentRef, LogReader, Pace } from "../../../ledger/log.ts";
import { measured } from "./content-limits.ts";

export type RunEvent = Event<RunEventType>;

/** A family's label state, with the content that facts are drawn from. It only ever grows. */
export interface LiveFamily {
  readonly family: Family;
  readonly content: RunContent;
  /** By commitment, in base64url. An event that repeats a commitment stores its content again, under the same salt. */
  readonly salts: Map<string, string>;
  /** The events that it is the fold of, in order. The last ones may not be committed yet. */
  readonly history: RunEvent[];
  contentBytes: number;
}

export interface FamilySource {
  readonly log: LogReader;
  /** Read anew for each event, since the head moves on during a load. */
  readonly governance: Governance;
}

/** About what one event and its state take, apart from its content. */
export const BYTES_PER_EVENT = 1500;

export const estimateMemory = ({ contentBytes, history }: LiveFamily): number =>
  contentBytes + history.length * BYTES_PER_EVENT;

export const emptyFamily = (): LiveFamily => ({
  family: initialFamily(),
  content: new RunContent(),
  salts: new Map(),
  history: [],
  contentBytes: 0,
});

/** The events of a run and of all its descendants, in the order of the log. */
export async function familyEvents(log: LogReader, run: string, pace?: Pace): Promise<RunEvent[]> {
  const events: RunEvent[] = [];
  const runs = [run];
  for (const next of runs) {
    for (const event of (await log.stream(runStream(next), pace)).map(assumeEvent).filter(isRunEvent)) {
      events.push(event);
      if (event.type === "run.forked") runs.push(event.body.child);
    }
  }
  return events.sort((a, b) => a.index - b.index);
}

/** Each stream is read from its end, which cannot be hidden, though the head has moved past `below` meanwhile. */
export const readHistory = async ({ log }: FamilySource, root: string, below: number, pace: Pace) =>
  (await familyEvents(log, root, pace)).filter(({ index }) => index < below);

export const listContentRefs = (events: readonly Event[]) =>
  events.flatMap((event) => listCommitments(event).map((commitment) => ({ at: event.index, commitment })));

function addContent(live: LiveFamily, commitment: string, content: Json, salt: string): void {
  live.content.add(commitment, content);
  live.salts.set(commitment, salt);
  live.contentBytes += measured(content);
}

/** Folds committed events into a family, and reads the content that it does not have yet. */
export async function extendFamily(source: FamilySource, live: LiveFamily, events: readonly RunEvent[], pace: Pace) {
  const refs: ContentRef[] = [];
  for (const event of events) {
    evolve(source.governance, live.family, event);
    live.history.push(event);
    refs.push(...listContentRefs([event]).filter(({ commitment }) => !live.salts.has(commitment)));
    await pace(0);
  }
  for (const [commitment, { content, salt }] of await source.log.content(refs, pace)) {
    addContent(live, commitment, content as Json, salt);
    await pace(0);
  }
}

/** Makes an empty family what `old` was before an index, without reading anything. It yields after each event. */
export function* refold(source: FamilySource, old: LiveFamily, before: number, live: LiveFamily): Generator<void> {
  for (const event of old.history) {
    if (event.index >= before) return;
    evolve(source.governance, live.family, event);
    live.history.push(event);
    for (const commitment of listCommitments(event)) {
      const salt = live.salts.has(commitment) ? undefined : old.salts.get(commitment);
      if (salt !== undefined) addContent(live, commitment, old.content.get(commitment), salt);
    }
    yield;
  }
}
