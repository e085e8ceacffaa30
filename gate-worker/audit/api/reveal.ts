import type { Services } from "../../core/index.ts";
import type { ContentItem } from "../../worker/index.ts";
import { readShownContent } from "../../worker/index.ts";
import { noteText } from "../note.ts";
import { readEvent } from "../queries/read-event.ts";
import type { Reader } from "../queries/reader.ts";
import { requireAuditor } from "../require-auditor.ts";

/** All of an event's content, whatever the reader's clearance. It is on record before any of it is read. */
export async function revealContent(
  services: Services,
  reader: Reader,
  index: number,
  reason?: string,
): Promise<ContentItem[]> {
  const { event, systems } = await readEvent(services, reader, index);
  const stated = reason?.trim() ? noteText(reason) : undefined;
  await services.gate.record((recorder) => {
    requireAuditor(recorder, reader.id, systems);
    recorder.append("content.revealed", reader.id, { event: index, reason: stated && recorder.commit(stated) });
  });
  return (await readShownContent(services, [event], () => "secret"))(event);
}
