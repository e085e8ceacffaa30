import type { Event } from "../../../flow/events/event.ts";
import type { Entry } from "../../../ledger/format/leaf.ts";

/** The permanent texts that an event brought. Without them it could be neither replayed nor carried out again. */
export function listTextDigests(entry: Entry): string[] {
  const { type, body } = entry as Event;
  if (type === "tree.changed") return [body.policy];
  if (type === "anchor.added") return [body.service];
  if (type === "anchor.recorded") return [body.receipt];
  return type === "content.erased" && body.list ? [body.list] : [];
}
