import { and, gte, lt, sql } from "drizzle-orm";
import { isAnyOf } from "../../../db/is-any-of.ts";
import { eventLinks } from "../../../db/schema/projections.ts";
import { assumeEvent, type Event, type EventType } from "../../../flow/events/event.ts";
import type { Services } from "../../core/index.ts";
import type { Projection } from "./projection.ts";
import { referencedEvents } from "./referenced-events.ts";

/** From an event to the later ones that are about it. */
export const links: Projection = {
  tables: [eventLinks],
  version: 1,
  prepare({ seen }) {
    const rows: [subject: number, type: string, index: number][] = [];
    for (const { event } of seen)
      for (const subject of referencedEvents(event)) rows.push([subject, event.type, event.index]);
    if (rows.length === 0) return () => undefined;
    const column = (place: number) => `{${rows.map((row) => row[place])}}`;
    // Three arrays in place of thousands of parameters, which cost more to bind than the rows do to insert.
    return (transaction) =>
      transaction.execute(sql`
      insert into event_links (subject, type, index)
      select * from unnest(${column(0)}::text::bigint[], ${column(1)}::text::text[], ${column(2)}::text::bigint[])
      on conflict do nothing`);
  },
};

/** For each subject, oldest first. A link counts only if the checked leaf that it leads to names the subject. */
export async function findFollowers<Type extends EventType>(
  { database, log }: Services,
  subjects: readonly number[],
  types: readonly Type[],
  size: number,
): Promise<(subject: number) => Event<Type>[]> {
  if (subjects.length === 0) return () => [];
  const { subject, type, index } = eventLinks;
  const rows = await database.drizzle
    .selectDistinct({ index })
    .from(eventLinks)
    .where(and(isAnyOf(subject, subjects), isAnyOf(type, types), gte(index, 0), lt(index, size)))
    .orderBy(index);
  const bySubject = new Map(subjects.map((subject): [number, Event<Type>[]] => [subject, []]));
  for (const event of (await log.leaves(rows.map((row) => row.index))).map(assumeEvent)) {
    if (!types.includes(event.type as Type)) continue;
    for (const subject of referencedEvents(event)) bySubject.get(subject)?.push(event as Event<Type>);
  }
  return (subject) => bySubject.get(subject) ?? [];
}
