import { parsePeriod } from "../../../evidence/pack/period.ts";
import type { Body } from "../../../flow/events/event.ts";
import { readField } from "../../attempt.ts";

export function parsePackRequest(data: FormData): Body<"pack.exported"> {
  const field = (name: string) => readField(data, name) || undefined;
  const period = parsePeriod({ from: field("from"), to: field("to"), timeZone: field("timeZone") });
  return { ...period, run: field("run"), content: data.has("content") };
}
