import { assumeEvent, type Event } from "../../flow/events/event.ts";
import type { Services } from "../core/index.ts";

/** The person's own signature at this index, so that a page can say what they have just done and a link cannot fake it. */
export async function ownSignature(
  { log }: Services,
  person: string,
  index: number | undefined,
): Promise<Event<"request.signed"> | undefined> {
  const [event] = index !== undefined && index < log.head.size ? (await log.leaves([index])).map(assumeEvent) : [];
  return event?.type === "request.signed" && event.actor === person ? event : undefined;
}
