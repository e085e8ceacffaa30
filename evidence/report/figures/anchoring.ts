import type { Event } from "../../../flow/events/event.ts";
import { addTo, emptyTally, type Section, type Span, spanMilliseconds, type Tally } from "./section.ts";

/** One time is kept for each minute of waiting events, so a span can start up to this much too early. */
const MARK_MS = 60_000;

export interface UnanchoredSpan extends Span {
  readonly first: number;
  readonly last: number;
  /** The anchor that ended it. Null if none came within the period. */
  readonly anchoredBy: number | null;
}

export interface Anchoring {
  /** Those in force at the period's end. */
  readonly anchors: readonly { readonly anchor: string; readonly kind: string; readonly event: number }[];
  readonly recorded: Tally;
  readonly failed: Tally;
  /** Where events waited past the shortest deadline, or with no anchor set up, and the wait at the period's end. */
  readonly unanchored: readonly UnanchoredSpan[];
}

interface Mark {
  readonly index: number;
  readonly time: string;
}

export function anchoringSection(): Section<Anchoring> {
  const inForce = new Map<string, Event<"anchor.added">>();
  const [recorded, failed] = [emptyTally(), emptyTally()];
  const unanchored: UnanchoredSpan[] = [];
  let waiting: Mark[] = [];
  let nextMark = "";
  let last = -1;

  function wait({ index, time }: Event): void {
    last = index;
    if (waiting.length > 0 && time < nextMark) return;
    waiting.push({ index, time });
    nextMark = new Date(Date.parse(time) + MARK_MS).toISOString();
  }

  function anchored({ index, time, body: { size } }: Event<"anchor.recorded">): void {
    const [oldest] = waiting;
    if (!oldest || oldest.index >= size) return;
    const span = { from: oldest.time, until: time, first: oldest.index, last: Math.min(last, size - 1) };
    const deadlines = [...inForce.values()].map(({ body }) => body.deadlineSeconds * 1000);
    if (deadlines.length === 0 || spanMilliseconds(span) > Math.min(...deadlines)) {
      unanchored.push({ ...span, anchoredBy: index });
    }
    const straddling = waiting.findLast((mark) => mark.index <= size) ?? oldest;
    const later = waiting.filter((mark) => mark.index > size);
    waiting = size > last ? [] : [{ index: size, time: straddling.time }, ...later];
  }

  return {
    hear({ event, inPeriod }) {
      if (event.type === "anchor.added") inForce.set(event.body.anchor, event);
      if (event.type === "anchor.removed") inForce.delete(event.body.anchor);
      if (!inPeriod) return;
      if (event.type === "anchor.failed") addTo(failed, event);
      if (event.type !== "anchor.recorded") return wait(event);
      addTo(recorded, event);
      anchored(event);
    },
    figures({ until }) {
      const anchors = [...inForce.values()].map(({ index, body: { anchor, kind } }) => ({
        anchor,
        kind,
        event: index,
      }));
      const tail = waiting.slice(0, 1).map(({ index, time }) => ({ from: time, until, first: index, last }));
      const spans = [...unanchored, ...tail.map((span) => ({ ...span, anchoredBy: null }))];
      return { anchors, recorded, failed, unanchored: spans };
    },
  };
}
