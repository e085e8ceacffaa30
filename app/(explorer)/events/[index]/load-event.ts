import { notFound } from "next/navigation";
import { isRefusal } from "../../../../flow/refusal.ts";
import type { EventDetail } from "../../../../gate-worker/audit/index.ts";
import { type ArgumentOrigins, eventDetail, readOrigins } from "../../../../gate-worker/audit/index.ts";
import { orRefusal, requireWholeNumber } from "../../../parameters.ts";
import type { Reading } from "../../../reader.ts";

/** An event beyond the reader's systems is answered like one that does not exist. */
export async function requireEvent({ services, reader }: Reading, index: string): Promise<EventDetail> {
  const detail = await orRefusal(() => eventDetail(services, reader, requireWholeNumber(index, "An event's index")));
  return isRefusal(detail) ? notFound() : detail;
}

export async function loadArgumentOrigins(
  { services, reader }: Reading,
  { event }: EventDetail,
): Promise<ArgumentOrigins[] | undefined> {
  if (event.type !== "call.decided") return undefined;
  // A run that the rules refuse to fold is what a finding points at, and its events must still open.
  const stories = await orRefusal(() => readOrigins(services, reader, event.index));
  return isRefusal(stories) ? undefined : stories;
}
