import type { Event } from "../../../../flow/events/event.ts";
import type { Inquiry } from "../inquiry.ts";
import type { Rows } from "../rows.ts";
import type { View } from "../view.ts";
import { callRows } from "./call-rows.ts";
import { eventRows } from "./event-rows.ts";
import { findingRows } from "./finding-rows.ts";
import { eventsAt } from "./frame.ts";
import { injectionRows } from "./injection-rows.ts";
import { requestRows } from "./request-rows.ts";
import { runRows } from "./run-rows.ts";

const BUILDERS: { readonly [V in View]: (inquiry: Inquiry, events: readonly Event[]) => Promise<Rows[V][]> } = {
  events: eventRows,
  calls: callRows,
  runs: runRows,
  requests: requestRows,
  trust: injectionRows,
  findings: findingRows,
};

/** The index only says which events to show. What a row says comes from their checked leaves, and from the vault. */
export async function rowsAt<V extends View>(
  inquiry: Inquiry,
  view: V,
  indexes: readonly number[],
): Promise<Rows[V][]> {
  return BUILDERS[view](inquiry, await eventsAt(inquiry, indexes));
}
