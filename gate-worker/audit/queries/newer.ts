import type { Services } from "../../core/index.ts";
import { type Inquiry, inquire } from "./inquiry.ts";
import { formatPin } from "./pin.ts";
import type { Reader } from "./reader.ts";
import { select } from "./selection.ts";
import type { Question, View } from "./view.ts";

export interface Newer {
  /** Rows that the query gives now, and that the pinned view lacks. An old call may match by a new outcome. */
  readonly added: number;
  /** Rows of the pinned view that the query no longer gives. */
  readonly left: number;
  /** The moment that it was compared with. */
  readonly at: string;
}

/** The rows of a question at its own pin, and at a later moment. */
export async function selectThenAndNow(present: Inquiry, view: View, question: Question) {
  const pinned = await inquire(present.services, present.reader, question.at);
  const before = (await select(pinned, view, question)).rows;
  const { rows: now, scope } = await select(present, view, question);
  return { before, now, scope };
}

export async function countNewerRows(
  services: Services,
  reader: Reader,
  view: View,
  question: Question,
): Promise<Newer> {
  const present = await inquire(services, reader, "");
  const { before, now } = await selectThenAndNow(present, view, question);
  const shared = now.countIn(before);
  return { added: now.count() - shared, left: before.count() - shared, at: formatPin(present) };
}
