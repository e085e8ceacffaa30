import { z } from "zod";
import { Literal } from "../../flow/content/exact-json.ts";
import { isPortable } from "../../flow/content/transcribe.ts";
import { reporterStream } from "../../flow/events/streams.ts";
import { requireRight, requireUnexpired } from "../../flow/governance/state.ts";
import { isList, isRecord, type Json } from "../../flow/json.ts";
import { LIMITS } from "../../flow/limits.ts";
import { Refusal } from "../../flow/refusal.ts";
import { content } from "../../flow/wire/requests.ts";
import type { Services } from "../core/index.ts";
import { type Api, type Caller, hashAhead, isStorable, measured, NO_PARAMS, parsed, post } from "../core/index.ts";

const name = z.string().min(1).max(256);
const reportedEvent = z.strictObject({ stream: name, type: name, data: content }).meta({ id: "ReportedEvent" });
const reportedEvents = z.array(reportedEvent);
const receipt = z.object({ index: z.int() });

type ReportedEvent = z.infer<typeof reportedEvent>;

/** Canonical JSON would round a 64-bit id, so it is kept as its digits. What nests too deeply is left to be refused. */
function spellNumbers(data: Json, depth = 0): Json {
  if (data instanceof Literal) return data.text;
  if (typeof data === "number") return isPortable(data) ? data : String(data);
  if (depth > LIMITS.nesting) return data;
  if (isList(data)) return data.map((part) => spellNumbers(part, depth + 1));
  if (!isRecord(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([name, part]) => [name, spellNumbers(part, depth + 1)]));
}

function toStorable(event: ReportedEvent): ReportedEvent {
  measured([event.stream, event.type]);
  if (isStorable(event.data)) return event;
  const data = spellNumbers(event.data);
  measured(data);
  return { ...event, data };
}

async function report(
  { gate, pseudonyms }: Services,
  { actor, repeatable, bytes }: Caller,
  sent: readonly ReportedEvent[],
) {
  const events = sent.map(toStorable);
  const streams = new Map<string, string>();
  for (const { stream } of events) {
    if (!streams.has(stream)) streams.set(stream, reporterStream(pseudonyms.of("stream", `${actor} ${stream}`)));
  }
  const hashing = gate.governance.keys.get(actor)?.rights.has("report") && hashAhead(actor, events, bytes);
  const hashed = hashing ? await hashing : [];
  return gate.write(
    (transaction, governance) => {
      requireRight(governance, actor, "report");
      requireUnexpired(governance, actor, transaction.time);
      return events.map((event, at) => {
        const ahead = hashed[at];
        if (ahead) transaction.store(ahead);
        const body = { content: ahead?.commitment ?? transaction.commit(event) };
        const { entry } = transaction.append({
          type: "reported",
          stream: streams.get(event.stream) ?? "",
          actor,
          body,
        });
        return { index: entry.index };
      });
    },
    {
      bytes,
      events: events.length,
      sender: actor,
      streams: [...streams.values()],
      idempotency: repeatable && {
        ...repeatable,
        repeat(leaves) {
          repeatable.onRepeat?.();
          return leaves.map(({ entry }) => ({ index: entry.index }));
        },
      },
    },
  );
}

function check(body: unknown): ReportedEvent | ReportedEvent[] {
  if (!Array.isArray(body)) return parsed(reportedEvent, body, "The event");
  if (body.length > LIMITS.eventsPerBatch) {
    throw new Refusal("limit", `A batch holds at most ${LIMITS.eventsPerBatch} events (eventsPerBatch).`);
  }
  return parsed(reportedEvents, body, "The batch");
}

export function reportedEventsRoute(api: Api, services: Services): void {
  const route = {
    path: "/events",
    summary: "Keep events that another gate reports: one, or an array of up to 1,000",
    params: NO_PARAMS,
    body: z.union([reportedEvent, reportedEvents.max(LIMITS.eventsPerBatch)]),
    check,
    reply: z.union([receipt, z.array(receipt)]),
  };
  post(api, route, async (caller, _, body) => {
    const receipts = await report(services, caller, Array.isArray(body) ? body : [body]);
    return Array.isArray(body) ? receipts : (receipts[0] ?? []);
  });
}
