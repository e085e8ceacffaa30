import { parseList } from "../../../flow/content/list.ts";
import type { Event, EventType } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { type Confidentiality, confidentialityOf, UNLABELLED } from "../../../flow/label.ts";
import { contentOf } from "../../queries/content.ts";
import type { Services } from "../../services.ts";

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

async function listsOf({ log }: Services, governance: Governance, event: Event<"tree.changed">): Promise<Holding[]> {
  const { policy } = event.body;
  // A list that a version merely keeps belongs to the version that stored it.
  const lists = event.body.lists.filter(({ content }) => content.at === event.index);
  const openings = await log.content(lists.map(({ content }) => content));
  return lists.flatMap(({ name, content: { commitment } }) => {
    const source = governance.policies.has(policy) ? governance.policies.policy(policy).sources.get(name) : undefined;
    const text = openings.get(commitment)?.content;
    if (typeof text !== "string") return [];
    const level = confidentialityOf(source?.whole ?? UNLABELLED);
    return { event, name, level, content: source ? parseList(source, text) : text, isDocument: false };
  });
}

/** All that the vault still has of these events, whatever its level. */
export async function holdingsOf(
  services: Services,
  governance: Governance,
  events: readonly Event[],
): Promise<Holding[]> {
  const searched = events.filter(({ type }) => SEARCHED.has(type));
  const itemsOf = await contentOf(
    services,
    searched,
    () => "secret",
    (name) => name !== "parameters",
  );
  const holdings = searched.flatMap((event) =>
    itemsOf(event).flatMap(({ name, level, value }): Holding[] => {
      const isDocument = name === "content" && (event.type === "value.attested" || event.type === "call.finished");
      return value.state === "shown" ? [{ event, name, level, content: value.content, isDocument }] : [];
    }),
  );
  for (const event of events) {
    if (event.type === "tree.changed") holdings.push(...(await listsOf(services, governance, event)));
  }
  return holdings;
}
