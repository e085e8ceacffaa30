import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import type { LogReader } from "../../../ledger/log.ts";

export type StoryEvent = Event<"request.signed" | "request.withdrawn" | "call.decided" | "call.finished">;

const PAGE = 256;

async function eventsAfter(log: LogReader, { stream, index }: Event): Promise<Event[]> {
  const pages: Event[][] = [];
  let before: number | undefined;
  do {
    const page = (await log.streamTail(stream, PAGE, before)).map(assumeEvent);
    pages.unshift(page.filter((event) => event.index > index));
    before = page[0]?.index;
  } while (before !== undefined && before > index);
  return pages.flat();
}

/** What became of a request: its signatures, its withdrawal, or the call that spent it and that call's outcome. */
export async function readStory(log: LogReader, opened: Event<"request.opened">): Promise<StoryEvent[]> {
  const story: StoryEvent[] = [];
  let spentBy: number | undefined;
  for (const event of await eventsAfter(log, opened)) {
    if (event.type === "request.signed" || event.type === "request.withdrawn") {
      if (event.body.request === opened.index) story.push(event);
    } else if (event.type === "call.decided" && event.body.resumes === opened.index && event.body.verdict === "allow") {
      spentBy = event.index;
      story.push(event);
    } else if (event.type === "call.finished" && event.body.call === spentBy) story.push(event);
  }
  return story;
}
