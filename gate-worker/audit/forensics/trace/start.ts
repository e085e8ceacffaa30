import type { Event, EventType } from "../../../../flow/events/event.ts";
import { principal } from "../../../../flow/events/scalars.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { principalsNamed } from "../../queries/language/principals.ts";
import { readEvent } from "../../queries/read-event.ts";
import { reaches } from "../../queries/reader.ts";

/** What a trace starts from. */
export type TraceStart =
  | { readonly kind: "event"; readonly event: Event; readonly systems: readonly string[] }
  | { readonly kind: "source"; readonly name: string }
  | { readonly kind: "principal"; readonly ids: readonly string[] };

const TRACEABLE: ReadonlySet<EventType> = new Set([
  "value.attested",
  "value.written",
  "value.computed",
  "value.read",
  "run.returned",
  "plan.recorded",
  "plan.branched",
  "call.decided",
  "call.finished",
  "declassified",
  "request.opened",
  "request.signed",
  "signing-key.enrolled",
  "tree.changed",
]);

/** The sources, lists and tools that any policy of the reader's systems has declared. */
export function sourcesKnownTo({ services, reader }: Inquiry): string[] {
  const { systems, policies } = services.gate.governance;
  const trees = [...systems.values()].flatMap(({ name, trees }) => (reaches(reader, [name]) ? trees : []));
  const digests = new Set(trees.map(({ body }) => body.policy));
  return [...new Set([...digests].flatMap((digest) => [...policies.policy(digest).sources.keys()]))].sort();
}

async function eventSubject({ services, reader }: Inquiry, index: number): Promise<TraceStart> {
  const { event, systems } = await readEvent(services, reader, index);
  if (event.type === "key.created") return { kind: "principal", ids: [event.body.key] };
  if (TRACEABLE.has(event.type)) return { kind: "event", event, systems };
  throw new Refusal(
    "invalid",
    `Event ${index} is a ${event.type}, which nothing depends on. Trace a source, a value, a signature, a key or a person.`,
  );
}

/** An event's number, a source's name, or a principal as the query language takes one. */
export async function resolveTraceStart(inquiry: Inquiry, text: string): Promise<TraceStart> {
  if (/^\d{1,15}$/.test(text)) return eventSubject(inquiry, Number(text));
  if (!principal.safeParse(text).success && sourcesKnownTo(inquiry).includes(text)) {
    return { kind: "source", name: text };
  }
  return { kind: "principal", ids: await principalsNamed(inquiry, text) };
}
