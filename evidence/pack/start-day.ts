import { DateTime } from "luxon";

/** The first instant, in a zone, of the day that comes `later` days after `date` (YYYY-MM-DD). */
export function startDay(date: string, later: number, zone: string): string {
  const day = DateTime.fromISO(date, { zone: "utc" }).plus({ days: later });
  // Where the clocks go back from 01:00, midnight comes twice. Luxon alone would choose by the season of today.
  const midnights = day.setZone(zone, { keepLocalTime: true }).getPossibleOffsets();
  return new Date(Math.min(...midnights.map((midnight) => midnight.toMillis()))).toISOString();
}
