import type { Event } from "../../../../flow/events/event.ts";
import { runOfStream } from "../../../../flow/events/streams.ts";
import type { Governance } from "../../../../flow/governance/state.ts";
import { findTrustInjection } from "../../../../flow/trust-injections.ts";
import { labelOfEvent } from "../../../worker/index.ts";
import type { Inquiry } from "../inquiry.ts";
import { withKnownRights } from "../key-rights.ts";
import type { InjectionRow } from "../rows.ts";
import { callRows } from "./call-rows.ts";
import { readTools } from "./event-rows.ts";
import { eventsAt, loadFrame } from "./frame.ts";
import { summariseEvent } from "./summary.ts";

function servedBy(event: Event): number | undefined {
  if (event.type === "declassified") return event.body.serves < event.index ? event.body.serves : undefined;
  return event.type === "call.decided" ? event.index : undefined;
}

/** The query for the calls that came after it and could draw on it. */
function callsAfter(governance: Governance, event: Event): string | null {
  const { type, body, index, stream } = event;
  const run = runOfStream(stream);
  if (run !== undefined) return `run:${run} index:${index}..`;
  if (type === "key.created") return `actor:${body.key}`;
  if (type === "signing-key.enrolled" || (type === "grant.given" && "group" in body.access.to))
    return `signer:${body.person} index:${index}..`;
  if (type === "tree.changed") {
    const successor = governance.systems.get(body.system)?.trees.find((tree) => tree.index > index);
    return `system:${body.system} index:${index}..${successor?.index ?? ""}`;
  }
  return type === "system.created" || type === "mode.set"
    ? `system:${body.system} mode:${body.mode} index:${index}..`
    : null;
}

export async function injectionRows(inquiry: Inquiry, asked: readonly Event[]): Promise<InjectionRow[]> {
  const { governance } = inquiry.services.gate;
  const { events, row, name } = await loadFrame(
    inquiry,
    asked.filter((event) => findTrustInjection(governance, event)),
  );
  const served = await eventsAt(inquiry, [...new Set(events.flatMap((event) => servedBy(event) ?? []))]);
  const calls = new Map((await callRows(inquiry, served)).map((call) => [call.index, call]));
  const findTool = await readTools(inquiry, events);
  return events.flatMap((event) => {
    const injection = findTrustInjection(governance, event);
    if (!injection) return [];
    const declassified = event.type === "declassified" ? event.body : undefined;
    const channel = declassified?.channel;
    const call = calls.get(servedBy(event) ?? -1);
    return Object.assign(row(event), {
      type: event.type,
      summary: summariseEvent(governance, withKnownRights(governance, inquiry.reader, event), name, findTool(event)),
      kind: injection.kind,
      what: injection.what,
      channel: channel?.name ?? null,
      bits: injection.bits ?? null,
      answerable: injection.answerable.map(({ principal, part }) => ({ part, ...name(principal) })),
      tool: findTool(event),
      argument: declassified?.field ?? declassified?.argument ?? null,
      from: declassified?.from ?? null,
      to: labelOfEvent(event) ?? null,
      browserKey: channel?.name === "signed" && channel.signatures.some(({ browserKey }) => browserKey),
      served: call ?? null,
      followedBy: call ? null : callsAfter(governance, event),
    });
  });
}
