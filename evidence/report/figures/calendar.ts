import { TZDate } from "@date-fns/tz";

export interface Day {
  /** As YYYY-MM-DD. */
  readonly day: string;
  /** The first instant of the next day, which is 23 or 25 hours on where the clocks change. */
  readonly until: string;
}

const twoDigits = (number: number) => String(number).padStart(2, "0");

const dateOf = (local: Date) =>
  `${local.getFullYear()}-${twoDigits(local.getMonth() + 1)}-${twoDigits(local.getDate())}`;

export function calendarDay(time: string, timeZone: string): Day {
  const local = new TZDate(Date.parse(time), timeZone);
  const next = new TZDate(local.getFullYear(), local.getMonth(), local.getDate() + 1, timeZone);
  return { day: dateOf(local), until: new Date(next.getTime()).toISOString() };
}

/** As YYYY-MM-DD hh:mm. */
export function localTime(time: string, timeZone: string): string {
  const local = new TZDate(Date.parse(time), timeZone);
  return `${dateOf(local)} ${twoDigits(local.getHours())}:${twoDigits(local.getMinutes())}`;
}

export const instantBefore = (time: string): string => new Date(Date.parse(time) - 1).toISOString();
