import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { OPERATIONS } from "../../../flow/events/streams.ts";
import type { LogReader } from "../../../ledger/log.ts";

const PAGE = 500;

export type AnchorEvent = Event<"anchor.recorded" | "anchor.failed">;

export const isAnchorEvent = (event: Event): event is AnchorEvent =>
  event.type === "anchor.recorded" || event.type === "anchor.failed";

/** The anchors' events from index `from` and below `before`, newest first. They come from the log, not a projection. */
export async function* anchorEventsBack(log: LogReader, from: number, before: number): AsyncGenerator<AnchorEvent> {
  for (let below = before; below > from; ) {
    const page = (await log.streamTail(OPERATIONS, PAGE, below)).map(assumeEvent);
    yield* page
      .filter(isAnchorEvent)
      .filter(({ index }) => index >= from)
      .reverse();
    below = page.length < PAGE ? from : (page[0]?.index ?? from);
  }
}
