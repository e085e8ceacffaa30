import { TZDate } from "@date-fns/tz";
import type { Timeline } from "../../gate-worker/queries/view.ts";
import { formatTime } from "../time/format-time.ts";

type Unit = Timeline["unit"];

const LENGTHS: Record<Unit, number> = { second: 19, minute: 16, hour: 16, day: 10, month: 7, year: 4 };

export const bucketName = (instant: string, unit: Unit, zone: string): string =>
  formatTime(instant, zone).slice(0, LENGTHS[unit]);

/** A bucket's edge as a query takes it. A time of day keeps its offset, since a wall clock repeats an hour each year. */
export function edgeOf(instant: string, unit: Unit, zone: string): string {
  const isWholeDays = LENGTHS[unit] <= LENGTHS.day;
  if (isWholeDays) return formatTime(instant, zone, "day");
  return new TZDate(instant, zone).toISOString().replace(".000", "").replace("+00:00", "Z");
}
