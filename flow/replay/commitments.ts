import type { z } from "zod";
import { BODIES, type Event, type EventType } from "../events/event.ts";
import { commitment, contentRef } from "../events/scalars.ts";

type Collector = (body: unknown, into: string[]) => void;

/** `describe` copies a schema, and the copies share their definition. */
const is = (schema: z.core.$ZodType, wanted: z.ZodType): boolean => schema._zod.def === wanted._zod.def;

function collectorOf(schema: z.core.$ZodType): Collector | undefined {
  if (is(schema, commitment)) return (body, into) => typeof body === "string" && into.push(body);
  if (is(schema, contentRef)) return undefined;
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "optional":
    case "nullable":
      return collectorOf(def.innerType);
    case "array": {
      const element = collectorOf(def.element);
      return element && ((body, into) => Array.isArray(body) && body.forEach((item) => void element(item, into)));
    }
    case "union":
      return all(def.options.map(collectorOf));
    case "object":
      return all(
        Object.entries(def.shape).map(([name, member]): Collector | undefined => {
          const collect = collectorOf(member);
          return collect && ((body, into) => collect((body as Record<string, unknown> | null)?.[name], into));
        }),
      );
    default:
      return undefined;
  }
}

function all(collectors: readonly (Collector | undefined)[]): Collector | undefined {
  const present = collectors.filter((collect) => collect !== undefined);
  if (present.length === 0) return undefined;
  return (body, into) => {
    for (const collect of present) collect(body, into);
  };
}

const COLLECTORS = new Map(Object.entries(BODIES).map(([type, schema]) => [type as EventType, collectorOf(schema)]));

/** The content that was stored with an event: every `commitment` of its schema, but no `contentRef` to an earlier write. */
export function listCommitments(event: Event): string[] {
  const found: string[] = [];
  COLLECTORS.get(event.type)?.(event.body, found);
  return found.length > 1 ? [...new Set(found)] : found;
}
