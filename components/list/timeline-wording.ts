import { counted } from "../../flow/wording.ts";
import type { Bucket, Timeline } from "../../gate-worker/audit/index.ts";
import { formatOffset, formatTime } from "../time/format-time.ts";

type Unit = Timeline["unit"];

const LENGTHS: Record<Unit, number> = { second: 19, minute: 16, hour: 16, day: 10, month: 7, year: 4 };

/** The first and the last moment of some buckets, to the timeline's own precision. */
export function formatEnds(buckets: readonly Bucket[], unit: Unit, zone: string): string[] {
  const [first, last] = [buckets[0], buckets.at(-1)];
  if (!first || !last) return [];
  const instants = [first.from, Date.parse(last.until) - 1];
  return [...new Set(instants.map((instant) => formatTime(instant, zone).slice(0, LENGTHS[unit])))];
}

/** "per day", "per 7 days". */
export const perBucket = ({ unit, step }: Timeline): string => `per ${step === 1 ? unit : counted(step, unit)}`;

/** A bucket's edge as a query takes it. A time of day keeps its offset, since a wall clock repeats an hour each year. */
export function formatEdge(instant: string, unit: Unit, zone: string): string {
  const isWholeDays = LENGTHS[unit] <= LENGTHS.day;
  if (isWholeDays) return formatTime(instant, zone, "day");
  const wallClock = formatTime(instant, zone, "millisecond").replace(" ", "T").replace(".000", "");
  return `${wallClock}${formatOffset(instant, zone).replace("+00:00", "Z")}`;
}
