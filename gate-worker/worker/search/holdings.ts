import type { Event, EventType } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { type Confidentiality, confidentialityOf, UNLABELLED } from "../../../flow/label.ts";
import type { ContentRef, Opening } from "../../../ledger/log.ts";
import { parseStoredList, type Services } from "../../core/index.ts";
import { listContentSlots } from "../content.ts";

/** One piece of an event's content that a search looks at. */
export interface Holding {
  readonly event: Event;
  /** The argument, the list, or the field of the event. */
  readonly name: string;
  readonly level: Confidentiality;
  readonly content: Json;
  /** It entered from a source, as a whole. */
  readonly isDocument: boolean;
}

/** Other events of a run only repeat the content of these. */
const SEARCHED: ReadonlySet<EventType> = new Set([
  "value.attested",
  "value.written",
  "value.computed",
  "plan.recorded",
  "call.decided",
  "call.finished",
  "reported",
]);

type Openings = ReadonlyMap<string, Opening>;

/** A list that a version merely keeps belongs to the version that stored it. */
const listsOf = ({ index, body }: Event<"tree.changed">) => body.lists.filter(({ content }) => content.at === index);

const searchedSlotsOf = (event: Event) =>
  SEARCHED.has(event.type) ? listContentSlots(event).filter(({ name }) => name !== "parameters") : [];

function listsIn({ policies }: Governance, event: Event<"tree.changed">, openings: Openings): Holding[] {
  const { policy } = event.body;
  return listsOf(event).flatMap(({ name, content: { commitment } }) => {
    const source = policies.has(policy) ? policies.policy(policy).sources.get(name) : undefined;
    const text = openings.get(commitment)?.content;
    if (typeof text !== "string") return [];
    const level = confidentialityOf(source?.whole ?? UNLABELLED);
    return { event, name, level, content: (source && parseStoredList(source, text)) ?? text, isDocument: false };
  });
}

/** What the openings hold of an event, whatever its level. */
export function holdingsIn(governance: Governance, event: Event, openings: Openings): Holding[] {
  if (event.type === "tree.changed") return listsIn(governance, event, openings);
  const holdings: Holding[] = [];
  for (const { name, level, commitment } of searchedSlotsOf(event)) {
    const opening = openings.get(commitment);
    const isDocument = name === "content" && (event.type === "value.attested" || event.type === "call.finished");
    if (opening) holdings.push({ event, name, level, content: opening.content as Json, isDocument });
  }
  return holdings;
}

/** Where the content is that a search looks at. */
function searchedRefsOf(event: Event): ContentRef[] {
  if (event.type === "tree.changed") return listsOf(event).map(({ content }) => content);
  return searchedSlotsOf(event).map(({ commitment }) => ({ at: event.index, commitment }));
}

/** All that the vault still has of these events. */
export async function readHoldings({ log }: Services, governance: Governance, events: readonly Event[]) {
  const openings = await log.content(events.flatMap(searchedRefsOf));
  return events.flatMap((event) => holdingsIn(governance, event, openings));
}
