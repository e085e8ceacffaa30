import { principalKind } from "../../flow/events/scalars.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";
import { noteText } from "./note.ts";
import { readEvent } from "./queries/read-event.ts";
import type { Reader } from "./queries/reader.ts";
import { requireAuditor } from "./require-auditor.ts";

/** Takes a finding off the list of open ones, for a stated reason, and returns the index of that event. */
export async function acknowledgeFinding(
  services: Services,
  reader: Reader,
  index: number,
  text: string,
): Promise<number> {
  const note = noteText(text);
  const { event, systems } = await readEvent(services, reader, index);
  if (event.type !== "finding.raised") throw new Refusal("invalid", `Event ${index} is not a finding.`);
  if (principalKind(reader.id) === "key") throw new Refusal("forbidden", "Only a person can acknowledge a finding.");
  if (event.body.principal === reader.id)
    throw new Refusal("forbidden", "This finding is about you, so someone else must acknowledge it.");
  const repeat = (): never => {
    throw new Refusal("conflict", "This finding has been acknowledged already. You can still attach a note to it.");
  };
  return services.gate.record(
    (recorder) => {
      requireAuditor(recorder, reader.id, systems);
      return recorder.append("finding.acknowledged", reader.id, { finding: index, note: recorder.commit(note) }).index;
    },
    { idempotency: { key: `acknowledge ${index}`, request: "", repeat } },
  );
}
