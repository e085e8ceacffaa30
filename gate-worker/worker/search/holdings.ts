import type { Event, EventType } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { type Confidentiality, confidentialityOf, UNLABELLED } from "../../../flow/label.ts";
import type { Source } from "../../../flow/policy/policy.ts";
import { isRefusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { listContentSlots } from "../content.ts";
import { type Openings, readOwnContent } from "../read-content.ts";
import type { Sought } from "./keys.ts";
import { readIndexedRows, readLikelyRows } from "./list-rows.ts";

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

/** A list that a version merely keeps belongs to the version that stored it. */
const listsOf = ({ index, body }: Event<"tree.changed">) => body.lists.filter(({ content }) => content.at === index);

const searchedSlotsOf = (event: Event) =>
  SEARCHED.has(event.type) ? listContentSlots(event).filter(({ name }) => name !== "parameters") : [];

/** The lists that a version stored, as far as the index or a search for one value needs their rows. */
async function readListsIn({ log }: Services, { policies }: Governance, event: Event<"tree.changed">, sought?: Sought) {
  const { policy } = event.body;
  const openings = await log.content(listsOf(event).map(({ content }) => content));
  const holdings: Holding[] = [];
  for (const {
    name,
    content: { commitment },
  } of listsOf(event)) {
    const source = policies.has(policy) ? policies.policy(policy).sources.get(name) : undefined;
    const text = openings.get(commitment)?.content;
    if (typeof text !== "string") continue;
    const content = (source && (await readStoredRows(source, text, sought))) ?? text;
    holdings.push({ event, name, level: confidentialityOf(source?.whole ?? UNLABELLED), content, isDocument: false });
  }
  return holdings;
}

/** Nothing, where an update has made the examiner refuse a list that it once accepted. */
async function readStoredRows(source: Source, text: string, sought: Sought | undefined): Promise<Json | undefined> {
  try {
    return sought ? await readLikelyRows(source, text, sought) : readIndexedRows(source, text);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** What the openings hold of an event, whatever its level. A version's lists are not among them. */
export function holdingsIn(event: Event, openings: Openings): Holding[] {
  const holdings: Holding[] = [];
  for (const { name, level, commitment } of searchedSlotsOf(event)) {
    const opening = openings.get(commitment);
    const isDocument = name === "content" && (event.type === "value.attested" || event.type === "call.finished");
    if (opening) holdings.push({ event, name, level, content: opening.content as Json, isDocument });
  }
  return holdings;
}

/** What the vault still has of these events: for the index or, with `sought`, for a search. */
export async function readHoldings(
  services: Services,
  governance: Governance,
  events: readonly Event[],
  sought?: Sought,
) {
  const contentAt = await readOwnContent(
    services.log,
    events.flatMap((event) => searchedSlotsOf(event).map(({ commitment }) => ({ at: event.index, commitment }))),
  );
  const holdings: Holding[] = [];
  // One version at a time, since each may hold a long list.
  for (const event of events) {
    const isTree = event.type === "tree.changed";
    holdings.push(
      ...(isTree ? await readListsIn(services, governance, event, sought) : holdingsIn(event, contentAt(event.index))),
    );
  }
  return holdings;
}
