import { Bitmap, listPeriods, periodAt, type Terms } from "../../worker/index.ts";
import { createOnce, type Inquiry } from "./inquiry.ts";
import type { Period } from "./language/period.ts";
import type { Reader } from "./reader.ts";

/** An inquiry with the terms of some of the log in memory. */
export interface Scope extends Inquiry {
  /** As it stood when the log had `coverage.size` events. */
  readonly index: Terms;
  /** The events that `index` is about, as far as they are within the reader's systems. */
  readonly visible: Bitmap;
  /** As `once`, for what depends on the scope. */
  onceHere<Value>(name: string, work: () => Value): Value;
}

/** The events of the reader's systems. */
export const findWithinReach = ({ systems }: Reader, index: Terms): Bitmap =>
  systems === "all" ? index.events : index.events.and(Bitmap.union(systems.map((name) => index.term("system", name))));

const createScope = (inquiry: Inquiry, index: Terms): Scope => ({
  ...inquiry,
  index,
  visible: findWithinReach(inquiry.reader, index),
  onceHere: createOnce(),
});

/** Findings, saved views and the other standing events, of all time. It loads nothing. */
export const scopeToStanding = (inquiry: Inquiry): Scope =>
  inquiry.once("standing scope", () => createScope(inquiry, inquiry.history.standing));

/** The periods of the index must ascend. */
export const scopeOver = (inquiry: Inquiry, periods: readonly number[]): Promise<Scope> =>
  inquiry.once(`scope ${periods}`, async () => createScope(inquiry, await inquiry.history.over(periods)));

/** It has at least the events of this time. Without one, it loads the whole index. */
export const scopeDuring = (inquiry: Inquiry, period?: Period): Promise<Scope> =>
  scopeOver(inquiry, inquiry.history.periodsDuring(period?.from, period?.until));

/** It has at least these events, as far as they are covered. */
export function scopeAround(inquiry: Inquiry, events: Bitmap): Promise<Scope> {
  const newest = periodAt(inquiry.coverage.size);
  return scopeOver(
    inquiry,
    listPeriods(events).filter((period) => period <= newest),
  );
}
