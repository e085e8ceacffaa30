import type { Event } from "../../../flow/events/event.ts";
import type { Services } from "../../core/index.ts";
import { walkReports } from "../reports/history.ts";
import { listMadeReports } from "../reports/orders.ts";
import type { Found } from "./find.ts";
import type { DataSubject } from "./identifiers.ts";
import type { Items } from "./items.ts";
import { findKind } from "./kinds.ts";

async function listCopyingEvents(services: Services): Promise<Event[]> {
  const events: Event[] = [];
  for await (const report of walkReports(services)) events.push(...listMadeReports(report));
  return events.sort((one, other) => one.index - other.index);
}

/** What was made from other content, such as a report: if it quotes one of the sources, or itself names the subject. */
export async function findCopies(
  services: Services,
  items: Items,
  sources: Iterable<string>,
  subject: DataSubject | undefined,
): Promise<Found[]> {
  const reached = new Set(sources);
  const copies: Found[] = [];
  for (const event of await listCopyingEvents(services)) {
    const kind = findKind(event.type);
    for (const item of (await items.inEvents([event])).filter(({ commitment }) => !reached.has(commitment))) {
      const opening = (await services.log.content([item])).get(item.commitment);
      if (!opening) continue;
      const isQuoting = kind?.quotes?.(opening.content).some((quote) => reached.has(quote));
      const outside = isQuoting || !subject ? [] : await kind?.readOutside?.(services, event, opening.content);
      if (!isQuoting && !outside?.some((text) => subject?.isIn(text))) continue;
      reached.add(item.commitment);
      copies.push({ ...item, why: isQuoting ? "quoted" : "match" });
    }
  }
  return copies;
}
