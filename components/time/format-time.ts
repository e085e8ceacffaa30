const PRECISIONS = { day: 10, minute: 16, second: 19, millisecond: 23 } as const;
export type Precision = keyof typeof PRECISIONS;

export type Instant = string | number | Date;

/** By zone. Making one costs as much as formatting a page of times. */
const offsetFormats = new Map<string, Intl.DateTimeFormat>();

/** `+02:00`. Every page shows times, so this asks the browser and ships no date library. */
export function formatOffset(instant: Instant, timeZone: string): string {
  const format = offsetFormats.get(timeZone) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  offsetFormats.set(timeZone, format);
  return format.format(new Date(instant)).split("GMT")[1]?.slice(0, 6) || "+00:00";
}

/** `2026-10-01 14:05:09` on a zone's wall clock. It sorts, pastes into a query, and reads the same in every country. */
export function formatTime(instant: Instant, zone: string, precision: Precision = "second"): string {
  const ahead = -Date.parse(`1970-01-01T00:00${formatOffset(instant, zone)}`);
  const wallClock = new Date(new Date(instant).getTime() + ahead);
  return wallClock.toISOString().replace("T", " ").slice(0, PRECISIONS[precision]);
}
