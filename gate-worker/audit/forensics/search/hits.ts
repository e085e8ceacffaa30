import { setImmediate } from "node:timers/promises";
import type { Event } from "../../../../flow/events/event.ts";
import { isWithin } from "../../../../flow/label.ts";
import { createPace } from "../../../core/index.ts";
import { Bitmap, type Holding, listSearchKeys, readHoldings, type Sought } from "../../../worker/index.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { eventRows } from "../../queries/rows/event-rows.ts";
import { eventsAt, loadFrame } from "../../queries/rows/frame.ts";
import type { EventRow } from "../../queries/rows.ts";
import { contentToText, type Excerpt, findExcerpts } from "../excerpt.ts";

export interface Hit extends EventRow {
  /** The arguments, lists or fields of the event that hold the value. */
  readonly within: readonly string[];
  /** It is above the reader's clearance there. */
  readonly isHidden: boolean;
  readonly excerpt: Excerpt | null;
}

const AROUND = 70;
/** How long one search may spend on values that are too rich to be indexed whole. */
const READING_MS = 3000;

function holds({ content }: Holding, { keys }: Sought): boolean {
  for (const key of listSearchKeys(content)) if (key && keys.includes(key)) return true;
  return false;
}

async function matchesIn(inquiry: Inquiry, asked: readonly Event[], sought: Sought, aboveClearance: boolean) {
  const { services } = inquiry;
  const { events, clearance } = await loadFrame(inquiry, asked);
  return (await readHoldings(services, services.gate.governance, events, sought))
    .map((holding) => ({ ...holding, isHidden: !isWithin(holding.level, clearance(holding.event)) }))
    .filter((holding) => (aboveClearance || !holding.isHidden) && holds(holding, sought));
}

/** The index only says where to look. A hit is shown once its checked content is found to hold the value. */
export async function hitsAt(
  inquiry: Inquiry,
  indexes: readonly number[],
  sought: Sought,
  aboveClearance: boolean,
): Promise<Hit[]> {
  const events = await eventsAt(inquiry, indexes);
  const matches = await matchesIn(inquiry, events, sought, aboveClearance);
  const hits: Hit[] = [];
  const pace = createPace();
  for (const row of await eventRows(inquiry, events)) {
    const here = matches.filter(({ event }) => event.index === row.index);
    if (here.length === 0) continue;
    const shown = here.find(({ isHidden }) => !isHidden);
    const [excerpt = null] = shown
      ? await findExcerpts(contentToText(shown.content), [sought.spelling], AROUND, pace)
      : [];
    hits.push({ ...row, within: here.map(({ name }) => name), isHidden: !shown, excerpt });
  }
  return hits;
}

/** Reads these events' content itself, oldest first, and says how many there was no time for. */
export async function readThrough(inquiry: Inquiry, events: Bitmap, sought: Sought, aboveClearance: boolean) {
  const found = new Bitmap();
  const due = performance.now() + READING_MS;
  let unread = events.count();
  for (const index of events.ascending()) {
    if (performance.now() > due) break;
    if ((await matchesIn(inquiry, await eventsAt(inquiry, [index]), sought, aboveClearance)).length > 0)
      found.add(index);
    unread -= 1;
    await setImmediate();
  }
  return { found, unread };
}
