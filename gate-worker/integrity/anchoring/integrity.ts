import { assumeEvent } from "../../../flow/events/event.ts";
import { anchoringView, witnessQuorum } from "../../../flow/governance/anchoring.ts";
import { isOn } from "../../../flow/governance/settings.ts";
import type { Services } from "../../core/index.ts";
import type { Anchorer } from "./anchorer.ts";
import { type AnchorHealth, assessAnchor } from "./health.ts";
import type { Reach } from "./reach.ts";
import { type AnchorEvent, anchorEventsBack } from "./read-back.ts";

const TIMELINE_EVENTS = 60;

export interface KeyInLog {
  readonly key: string;
  readonly event: number;
  readonly since: string;
}

/** How far the log is protected, read from the log itself. */
export interface Integrity {
  readonly now: number;
  readonly size: number;
  readonly root: string;
  readonly reach: Reach;
  /** The events that no anchor covers, from the first that is not itself an anchor's record. */
  readonly tail: { readonly events: number; readonly since: string } | undefined;
  readonly anchors: readonly AnchorHealth[];
  readonly quorum: number;
  readonly isOverdue: boolean;
  readonly blocksWhenOverdue: boolean;
  /** Oldest first, both. */
  readonly logKeys: readonly KeyInLog[];
  readonly anchorKeys: readonly KeyInLog[];
}

export async function readIntegrity(services: Services, anchorer: Anchorer): Promise<Integrity> {
  const { log, gate, clock } = services;
  const { reach, book, isOverdue } = anchorer;
  const { size, root } = log.head;
  const { logKeys, anchorKeys } = anchoringView(gate.governance);
  return {
    now: clock(),
    size,
    root,
    reach,
    tail: await tailOf(services, Math.max(reach.anchored, reach.witnessed), size),
    anchors: await Promise.all(book.standings.map((standing) => assessAnchor(services, standing))),
    quorum: witnessQuorum(gate.governance),
    isOverdue,
    blocksWhenOverdue: isOn(gate.governance, "blockWhenAnchorOverdue"),
    logKeys: logKeys.map(({ index, time, body }) => ({ key: body.vkey, event: index, since: time })),
    anchorKeys: anchorKeys.map(({ index, time, body }) => ({ key: body.key, event: index, since: time })),
  };
}

async function tailOf({ log }: Services, from: number, size: number): Promise<Integrity["tail"]> {
  let first = from;
  for await (const page of log.read(from, size)) {
    for (const { type, time } of page.map(assumeEvent)) {
      if (type !== "anchor.recorded") return { events: size - first, since: time };
      first += 1;
    }
  }
  return undefined;
}

export interface Timeline {
  /** Newest first. */
  readonly events: readonly AnchorEvent[];
  /** Where the next page starts, if there is one. */
  readonly before: number | undefined;
}

export async function readAnchorTimeline({ log, gate }: Services, before = log.head.size): Promise<Timeline> {
  const from = anchoringView(gate.governance).history[0]?.index ?? before;
  const events: AnchorEvent[] = [];
  for await (const event of anchorEventsBack(log, from, Math.min(before, log.head.size))) {
    if (events.length === TIMELINE_EVENTS) return { events, before: event.index + 1 };
    events.push(event);
  }
  return { events, before: undefined };
}
