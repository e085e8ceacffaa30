import { assumeEvent } from "../../../flow/events/event.ts";
import { isFor, unhandled } from "../../../flow/events/event-types.ts";
import type { Entry } from "../../../ledger/format/leaf.ts";

/** The permanent texts that an event brought. Without them it could be neither replayed nor carried out again. */
export function listTextDigests(entry: Entry): string[] {
  const event = assumeEvent({ entry });
  if (!isFor("text", event)) return [];
  switch (event.type) {
    case "tree.changed":
      return [event.body.policy];
    case "anchor.added":
      return [event.body.service];
    case "anchor.recorded":
      return [event.body.receipt];
    case "content.erased":
      return event.body.list ? [event.body.list] : [];
    default:
      return unhandled(event);
  }
}
