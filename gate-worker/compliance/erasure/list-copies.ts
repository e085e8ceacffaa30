import type { Event, RunEventType } from "../../../flow/events/event.ts";

/** The commitments of the lists that a family took in, and of what the gate computed from them. */
export function listCopiesIn(
  events: readonly Event<RunEventType>[],
  isList: (event: Event<"value.attested">) => boolean,
): Set<string> {
  const values = new Map<number, string>();
  for (const event of events) {
    const isCopy =
      (event.type === "value.attested" && isList(event)) ||
      (event.type === "value.computed" && event.body.operands.some((operand) => values.has(operand))) ||
      (event.type === "run.returned" && values.has(event.body.value));
    if (isCopy) values.set(event.index, event.body.content);
  }
  return new Set(values.values());
}
