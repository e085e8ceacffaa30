import { z } from "zod";
import { BODIES_BY_STREAM } from "../../../flow/events/event.ts";

export interface EventDescription {
  readonly type: string;
  readonly meaning: string;
  readonly fields: readonly { readonly name: string; readonly meaning: string | undefined }[];
}

export const STREAM_MEANINGS: Record<keyof typeof BODIES_BY_STREAM, string> = {
  run: "Events of a run: one conversation or task of a system",
  governance: "Governance events: who may do what, and under which rules",
  routine: "Routine events: reports and purges. Older ones are in the governance stream",
  operations: "Operations events: what the deployment and its auditors did",
  reporter: "Reported events: what other gates sent",
};

/** Every type of event, from the very schemas that the gate and the verifier check events against. */
export function eventDictionary(stream: keyof typeof BODIES_BY_STREAM): EventDescription[] {
  const bodies: Record<string, z.ZodType> = BODIES_BY_STREAM[stream];
  return Object.entries(bodies).map(([type, schema]) => {
    const shape: Record<string, z.ZodType> = schema instanceof z.ZodObject ? schema.shape : {};
    const fields = Object.entries(shape).map(([name, field]) => ({ name, meaning: field.description }));
    return { type, meaning: schema.description ?? "", fields };
  });
}
