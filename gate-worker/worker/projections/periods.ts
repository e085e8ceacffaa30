import type { Bitmap } from "./bitmap.ts";
import { PERIOD_EVENTS } from "./period-size.ts";
import type { Batch } from "./projection.ts";

/** Periods are numbered from 0. */
export const periodAt = (index: number): number => Math.floor(index / PERIOD_EVENTS);
export const startOfPeriod = (period: number): number => period * PERIOD_EVENTS;
export const endsPeriod = (until: number): boolean => until % PERIOD_EVENTS === 0;

/** The periods in which these events lie, oldest first. */
export function listPeriods(events: Bitmap): number[] {
  const periods: number[] = [];
  for (let [next] = events.ascending(0, 1); next !== undefined; ) {
    periods.push(periodAt(next));
    [next] = events.ascending(startOfPeriod(periodAt(next) + 1), 1);
  }
  return periods;
}

/** A batch, cut wherever a period ends. */
export function splitByPeriod(batch: Batch): Batch[] {
  const parts: Batch[] = [];
  for (let next = batch.first; next < batch.until; ) {
    const [first, until] = [next, Math.min(startOfPeriod(periodAt(next) + 1), batch.until)];
    const seen = batch.seen.filter(({ event }) => event.index >= first && event.index < until);
    parts.push({ ...batch, first, until, seen });
    next = until;
  }
  return parts;
}
