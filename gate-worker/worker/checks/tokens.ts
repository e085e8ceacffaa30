import { compareTokens } from "../search/token-rows.ts";
import { indexEvents } from "../search/value-index.ts";
import type { Check } from "./check.ts";

/** Indexes the stretch again from the vault. */
export const checkTokens: Check = async ({ first, until, events, content }, services) => {
  // The lists of a version that this process has yet to hear of cannot be read as their types.
  if (events.some(({ type, index }) => type === "tree.changed" && index > services.gate.governance.index))
    return undefined;
  const page = events.map((event) => ({ event, openings: content.at(event.index) }));
  const rows = await indexEvents(services, services.gate.governance, page);
  const differing = await compareTokens(services.database.drizzle, rows, first, until);
  return differing.length > 0
    ? { what: "the search index hides values, or has values that are not there", events: differing }
    : undefined;
};
