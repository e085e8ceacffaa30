import { REQUEST_STATUSES } from "../../../../flow/events/call.ts";
import type { Event } from "../../../../flow/events/event.ts";
import { Bitmap, findFollowers } from "../../../worker/index.ts";
import type { Inquiry } from "../inquiry.ts";
import { requestsByStatus } from "../request-statuses.ts";
import type { RequestRow } from "../rows.ts";
import { scopeAround } from "../scope.ts";
import { loadFrame, ofType } from "./frame.ts";

export async function requestRows(inquiry: Inquiry, asked: readonly Event[]): Promise<RequestRow[]> {
  const { events, row, person, actor: named } = await loadFrame(inquiry, ofType(asked, "request.opened"));
  if (events.length === 0) return [];
  const indexes = events.map(({ index }) => index);
  const laterOf = await findFollowers(
    inquiry.services,
    indexes,
    ["request.signed", "call.decided"],
    inquiry.coverage.size,
  );
  const statuses = requestsByStatus(await scopeAround(inquiry, Bitmap.of(indexes)));
  return events.map((event) => {
    const { call, tool, expires, terms } = event.body;
    const later = laterOf(event.index);
    return Object.assign(row(event), {
      call,
      tool,
      person: person(event),
      status: REQUEST_STATUSES.find((status) => statuses.get(status)?.has(event.index)) ?? "open",
      expires,
      terms,
      arguments: event.body.arguments,
      signatures: ofType(later, "request.signed").map(({ index, time, actor, body }) => ({
        index,
        time,
        signer: named({ actor, index }),
        decision: body.decision,
        browserKey: body.browserKey === true,
      })),
      usedBy: ofType(later, "call.decided")[0]?.index ?? null,
    });
  });
}
