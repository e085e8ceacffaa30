import { type Event, faultOf } from "../../../../flow/events/event.ts";
import { extended } from "../../../../flow/extended.ts";
import { trustInjectionOf } from "../../../../flow/trust-injections.ts";
import { labelOfEvent } from "../../../worker/projections/terms.ts";
import type { Inquiry } from "../inquiry.ts";
import type { EventRow } from "../rows.ts";
import { frameOf } from "./frame.ts";
import { summaryOf } from "./summary.ts";

/** An outcome or a signature does not repeat its tool's name. */
export function toolOf({ index }: Inquiry, event: Event): string | null {
  if ("tool" in event.body) return event.body.tool ?? null;
  if (event.type !== "call.finished" && !event.type.startsWith("request.")) return null;
  return [...index.values("tool")].find(([, events]) => events.has(event.index))?.[0] ?? null;
}

export async function eventRows(inquiry: Inquiry, asked: readonly Event[]): Promise<EventRow[]> {
  const { governance } = inquiry.services.gate;
  const { events, row, via, name } = await frameOf(inquiry, asked);
  return events.map((event) => {
    const plain = extended(row(event), {
      type: event.type,
      via: via(event),
      tool: null,
      verdict: null,
      label: null,
      injection: null,
    });
    const fault = faultOf(event);
    if (fault) return { ...plain, summary: `This leaf is no event: ${fault}.` };
    return extended(plain, {
      summary: summaryOf(governance, event, name, toolOf(inquiry, event)),
      tool: toolOf(inquiry, event),
      verdict: event.type === "call.decided" ? event.body.verdict : null,
      label: labelOfEvent(event) ?? null,
      injection: trustInjectionOf(governance, event)?.kind ?? null,
    });
  });
}
