import { tzOffset } from "@date-fns/tz";

const PRECISIONS = { day: 10, minute: 16, second: 19, millisecond: 23 } as const;
export type Precision = keyof typeof PRECISIONS;

export type Instant = string | number | Date;

/** `2026-10-01 14:05:09` on a zone's wall clock. It sorts, pastes into a query, and reads the same in every country. */
export function formatTime(instant: Instant, zone: string, precision: Precision = "second"): string {
  const date = new Date(instant);
  const wallClock = new Date(date.getTime() + tzOffset(zone, date) * 60_000);
  return wallClock.toISOString().replace("T", " ").slice(0, PRECISIONS[precision]);
}
