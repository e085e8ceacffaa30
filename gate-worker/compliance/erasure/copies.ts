import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import type { Services } from "../../core/index.ts";
import { listMadeSince } from "../reports/history.ts";
import type { Found } from "./find.ts";
import type { DataSubject } from "./identifiers.ts";
import type { Items } from "./items.ts";
import { findKind } from "./kinds.ts";
import { hashClues, lookUp } from "./word-index/look-up.ts";
import { type Hashes, UNREAD } from "./word-index/postings.ts";

/** The reports that may quote one of the sources or name the subject, oldest first. */
async function listLikely(services: Services, sources: readonly string[], subject?: DataSubject): Promise<Event[]> {
  const { log } = services;
  const ask = ({ quoted, inReport }: Hashes) => [
    [[UNREAD, ...new Set(sources.map(quoted))]],
    ...hashClues(subject?.clues ?? [], inReport),
  ];
  const { events, unindexed } = await lookUp(services, ask, log.head.size);
  const indexed = (await log.leaves(events)).map(assumeEvent).filter(({ type }) => type === "report.made");
  const others = (unindexed[0] ? await listMadeSince(services, unindexed[0].first) : []).filter(({ index }) =>
    unindexed.some(({ first, until }) => first <= index && index < until),
  );
  return [...indexed, ...others].sort((one, other) => one.index - other.index);
}

/** The stored reports that quote one of the sources or such a report, or themselves name the subject. */
export async function findCopies(
  services: Services,
  items: Items,
  sources: readonly string[],
  subject: DataSubject | undefined,
  reached = new Set(sources),
): Promise<Found[]> {
  const copies: Found[] = [];
  for (const event of await listLikely(services, sources, subject)) {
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
  if (copies.length === 0) return [];
  const further = copies.map(({ commitment }) => commitment);
  return [...copies, ...(await findCopies(services, items, further, undefined, reached))];
}
