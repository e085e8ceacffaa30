import type { Event } from "../../../../flow/events/event.ts";
import type { Json } from "../../../../flow/json.ts";
import { confidentialityOf, isWithin } from "../../../../flow/label.ts";
import { Bitmap, documentKey } from "../../../worker/index.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { clearanceOver } from "../../queries/rows/frame.ts";
import { findHolders } from "../search/look-up.ts";

export interface Copies {
  /** The event itself is among them. */
  readonly events: Bitmap;
  /** Its content is gone, so its copies cannot be found. */
  readonly isErased: boolean;
}

/** The events by which the very same document entered, in any run. */
export async function findCopies(inquiry: Inquiry, event: Event, systems: readonly string[]): Promise<Copies> {
  const alone = Bitmap.of([event.index]);
  const isDocument = event.type === "value.attested" || event.type === "call.finished";
  const commitment = isDocument ? event.body.content : undefined;
  if (!isDocument || commitment === undefined) return { events: alone, isErased: false };
  const opening = (await inquiry.services.log.content([{ at: event.index, commitment }])).get(commitment);
  if (!opening) return { events: alone, isErased: true };

  const { cleared, hidden } = await findHolders(inquiry, [documentKey(opening.content as Json)]);
  // That a hidden document equals one that is shown would give its content away.
  const isCleared = isWithin(confidentialityOf(event.body.label), clearanceOver(inquiry.reader, systems));
  return { events: alone.or(isCleared ? cleared : hidden), isErased: false };
}
