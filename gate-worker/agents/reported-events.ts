import { z } from "zod";
import { reporterStream } from "../../flow/events/streams.ts";
import { requireRight } from "../../flow/governance/state.ts";
import { LIMITS } from "../../flow/limits.ts";
import { Refusal } from "../../flow/refusal.ts";
import { content } from "../../flow/wire/requests.ts";
import type { Services } from "../core/index.ts";
import { type Api, type Caller, measured, NO_PARAMS, parsed, post } from "../core/index.ts";

const name = z.string().min(1).max(256);
const reportedEvent = z.strictObject({ stream: name, type: name, data: content }).meta({ id: "ReportedEvent" });
const reportedEvents = z.array(reportedEvent);
const receipt = z.object({ index: z.int() });

type ReportedEvent = z.infer<typeof reportedEvent>;

function report(
  { gate, pseudonyms }: Services,
  { actor, repeatable, bytes }: Caller,
  events: readonly ReportedEvent[],
) {
  const streams = new Map<string, string>();
  for (const { stream, type, data } of events) {
    measured(data);
    measured([stream, type]);
    if (!streams.has(stream)) streams.set(stream, reporterStream(pseudonyms.of("stream", `${actor} ${stream}`)));
  }
  return gate.write(
    (transaction, governance) => {
      requireRight(governance, actor, "report");
      return events.map((event) => {
        const body = { content: transaction.commit(event) };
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
