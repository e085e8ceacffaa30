import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";
import { readEvent } from "./queries/read-event.ts";
import type { Reader } from "./queries/reader.ts";
import { requireAuditor } from "./require-auditor.ts";

const LONGEST_NOTE = 4000;

export function noteText(text: string): string {
  const note = text.trim().toWellFormed();
  if (note === "") throw new Refusal("invalid", "A note cannot be empty.");
  if (note.length > LONGEST_NOTE) throw new Refusal("limit", `A note has at most ${LONGEST_NOTE} characters.`);
  return note;
}

/** Attaches a note to any event, and returns the index of the note's own. */
export async function addNote(services: Services, reader: Reader, index: number, text: string): Promise<number> {
  const note = noteText(text);
  const { systems } = await readEvent(services, reader, index);
  return services.gate.record((recorder) => {
    requireAuditor(recorder, reader.id, systems);
    return recorder.append("note.added", reader.id, { event: index, note: recorder.commit(note) }).index;
  });
}
