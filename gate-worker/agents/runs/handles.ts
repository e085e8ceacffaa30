import type { z } from "zod";
import type { Event, EventType } from "../../../flow/events/event.ts";
import type { Choice } from "../../../flow/events/value.ts";
import type { choiceRequest } from "../../../flow/wire/requests.ts";
import type { Written } from "../../core/index.ts";

export const formatValueHandle = (index: number): string => `v${index}`;
export const formatPlanHandle = (index: number): string => `p${index}`;
export const indexOfHandle = (handle: string): number => Number(handle.slice(1));

export function parseChoice({ plan, parents, stricter }: z.infer<typeof choiceRequest>): Choice {
  return {
    plan: plan === undefined ? undefined : indexOfHandle(plan),
    parents: parents?.length ? parents.map(indexOfHandle) : undefined,
    stricter,
  };
}

export function eventsIn<Type extends EventType>({ events }: Written, type: Type): Event<Type>[] {
  return events.filter((event) => event.type === type) as Event<Type>[];
}

/** The last event of this type, which the write that is being answered is known to have. */
export function eventIn<Type extends EventType>(written: Written, type: Type): Event<Type> {
  const event = eventsIn(written, type).at(-1);
  if (!event) throw new Error(`The write has no ${type} event`);
  return event;
}
