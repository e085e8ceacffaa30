import { DateTime } from "luxon";
import { startDay } from "../../pack/start-day.ts";

export interface Day {
  /** As YYYY-MM-DD. */
  readonly day: string;
  /** The first instant of the next day, which is 23 or 25 hours on where the clocks change. */
  readonly until: string;
}

/** As YYYY-MM-DD hh:mm. The ISO form has the same digits and calendar whatever the machine's locale. */
export function localTime(time: string, timeZone: string): string {
  const local = DateTime.fromMillis(Date.parse(time), { zone: timeZone }).toISO();
  if (local === null) throw new RangeError(`"${time}" is not a time in ${timeZone}.`);
  return local.slice(0, 16).replace("T", " ");
}

export function calendarDay(time: string, timeZone: string): Day {
  const day = localTime(time, timeZone).slice(0, 10);
  return { day, until: startDay(day, 1, timeZone) };
}

export const instantBefore = (time: string): string => new Date(Date.parse(time) - 1).toISOString();
