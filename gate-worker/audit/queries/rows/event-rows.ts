import { type Event, findEventFault } from "../../../../flow/events/event.ts";
import { findTrustInjection } from "../../../../flow/trust-injections.ts";
import { Bitmap, labelOfEvent } from "../../../worker/index.ts";
import type { Inquiry } from "../inquiry.ts";
import { withKnownRights } from "../key-rights.ts";
import type { EventRow } from "../rows.ts";
import { scopeAround } from "../scope.ts";
import { loadFrame } from "./frame.ts";
import { summariseEvent } from "./summary.ts";

/** An outcome or a signature does not repeat its tool's name. */
const isSilentOnTool = ({ type, body }: Event) =>
  (type === "call.finished" || type.startsWith("request.")) && !("tool" in body);

/** Gives the tool that each of these events is about. */
export async function readTools(inquiry: Inquiry, events: readonly Event[]): Promise<(event: Event) => string | null> {
  const { index } = await scopeAround(inquiry, Bitmap.of(events.filter(isSilentOnTool).map((event) => event.index)));
  return (event) => {
    if (!isSilentOnTool(event)) return "tool" in event.body ? (event.body.tool ?? null) : null;
    return [...index.values("tool")].find(([, having]) => having.has(event.index))?.[0] ?? null;
  };
}

export async function eventRows(inquiry: Inquiry, asked: readonly Event[]): Promise<EventRow[]> {
  const { governance } = inquiry.services.gate;
  const { events, row, via, name } = await loadFrame(inquiry, asked);
  const findTool = await readTools(
    inquiry,
    events.filter((event) => !findEventFault(event)),
  );
  return events.map((event) => {
    const plain = Object.assign(row(event), {
      type: event.type,
      via: via(event),
      tool: null,
      verdict: null,
      label: null,
      injection: null,
    });
    const fault = findEventFault(event);
    if (fault) return { ...plain, summary: `This leaf is no event: ${fault}.` };
    return Object.assign(plain, {
      summary: summariseEvent(governance, withKnownRights(governance, inquiry.reader, event), name, findTool(event)),
      tool: findTool(event),
      verdict: event.type === "call.decided" ? event.body.verdict : null,
      label: labelOfEvent(event) ?? null,
      injection: findTrustInjection(governance, event)?.kind ?? null,
    });
  });
}
