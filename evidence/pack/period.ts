import { z } from "zod";
import { Refusal } from "../../flow/refusal.ts";
import { normalDate } from "../../flow/types/date.ts";
import type { Period } from "./manifest.ts";
import { startDay } from "./start-day.ts";

export interface PeriodInput {
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  /** An IANA name. */
  readonly timeZone?: string | undefined;
}

const instant = z.iso.datetime({ offset: true });

/** Both ends are included. Each is a whole day in the time zone, or an instant with its offset. */
export function parsePeriod({ from, to, timeZone = "UTC" }: PeriodInput): Pick<Period, "from" | "until"> {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    throw new Refusal("invalid", `"${timeZone}" is not a time zone. Give a name like Europe/Berlin or UTC.`);
  }
  const period = { from: from ? edgeOf(from, timeZone, 0) : null, until: to ? edgeOf(to, timeZone, 1) : null };
  if (period.from !== null && period.until !== null && period.from >= period.until) {
    throw new Refusal("invalid", `The period is reversed: it would start on ${from} and end on ${to}.`);
  }
  return period;
}

/** The first instant of a day or a millisecond, or with `past` 1, the first instant after it. */
function edgeOf(typed: string, timeZone: string, past: 0 | 1): string {
  const text = typed.trim().toUpperCase();
  if (instant.safeParse(text).success) return new Date(Date.parse(text) + past).toISOString();

  const [, year, month = "", day = ""] = /^([12]\d{3})[-/.](\d{1,2})[-/.](\d{1,2})$/.exec(text) ?? [];
  if (year === undefined) {
    const cause = /^\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}$/.test(text)
      ? "is ambiguous, since countries differ on whether the day or the month comes first"
      : "is not a date";
    throw new Refusal("invalid", `"${typed}" ${cause}. Write it as YYYY-MM-DD, or as YYYY-MM-DDThh:mm:ssZ.`);
  }
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (!normalDate(date)) throw new Refusal("invalid", `The calendar has no day ${typed}.`);
  return startDay(date, past, timeZone);
}
