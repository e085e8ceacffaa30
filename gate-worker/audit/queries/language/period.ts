import { DateTime, type DateTimeUnit, IANAZone } from "luxon";
import { Refusal } from "../../../../flow/refusal.ts";

/** In milliseconds, from `from` up to but not including `until`. */
export interface Period {
  readonly from: number;
  readonly until: number;
}

export function requireTimeZone(name = "UTC"): string {
  if (IANAZone.create(name).isValid) return name;
  throw new Refusal("invalid", `"${name.slice(0, 60)}" is not a time zone. Use a name such as Europe/Berlin or UTC.`);
}

const AGO = { m: "minutes", h: "hours", d: "days", w: "weeks" } as const;

const SPELLINGS: readonly [pattern: RegExp, format: string, unit: DateTimeUnit][] = [
  [/^\d{4}$/, "yyyy", "year"],
  [/^\d{4}-Q\d$/, "yyyy-'Q'q", "quarter"],
  [/^\d{4}-\d\d?$/, "yyyy-M", "month"],
  [/^\d{4}-\d\d?-\d\d?$/, "yyyy-M-d", "day"],
  [/^\d{4}\/\d\d?\/\d\d?$/, "yyyy/M/d", "day"],
  [/^\d\d?\.\d\d?\.\d{4}$/, "d.M.yyyy", "day"],
];

const spanning = (start: DateTime, unit: DateTimeUnit): Period => ({
  from: start.toMillis(),
  until: start.endOf(unit).toMillis() + 1,
});

function relative(text: string, now: DateTime): Period | undefined {
  if (text === "today") return spanning(now.startOf("day"), "day");
  if (text === "yesterday") return spanning(now.minus({ days: 1 }).startOf("day"), "day");
  const [, which, named] = /^(this|last)[- ](week|month|quarter|year)$/.exec(text) ?? [];
  const unit = named as DateTimeUnit | undefined;
  if (unit) return spanning(now.minus({ [unit]: which === "last" ? 1 : 0 }).startOf(unit), unit);
  const [, count, letter] = /^(\d{1,5})([mhdw])$/.exec(text) ?? [];
  if (!letter) return undefined;
  return {
    from: now.minus({ [AGO[letter as keyof typeof AGO]]: Number(count) }).toMillis(),
    until: now.toMillis() + 1,
  };
}

function absolute(text: string, zone: string): [DateTime, DateTimeUnit] | undefined {
  const [, format, unit] = SPELLINGS.find(([pattern]) => pattern.test(text)) ?? [];
  if (format && unit) return [DateTime.fromFormat(text, format, { zone }), unit];
  const [isTime, seconds, fraction] = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?/.exec(text) ?? [];
  if (!isTime) return undefined;
  const finest = fraction ? "millisecond" : "second";
  return [DateTime.fromISO(text.replace(" ", "T"), { zone }), seconds ? finest : "minute"];
}

/** A day, a month, a quarter, a year, a time, or a span that ends now, as the clocks of a time zone show it. */
export function parsePeriodTerm(text: string, zone: string, now: number): Period {
  const period = relative(text.toLowerCase(), DateTime.fromMillis(now, { zone }));
  if (period) return period;
  const [start, unit] = absolute(text.toUpperCase(), zone) ?? [];
  if (start?.isValid && unit) return spanning(start, unit);
  const shown = `"${text.slice(0, 60)}"`;
  if (start) throw new Refusal("invalid", `${shown} is not in the calendar.`);
  if (/^\d\d?[/-]\d\d?[/-]\d{2,4}$/.test(text)) {
    throw new Refusal("invalid", `In ${shown} either the day or the month may come first. Write it as 2026-10-01.`);
  }
  throw new Refusal(
    "invalid",
    `${shown} is not a date. Write 2026-10-01, 2026-10-01T14:30, 2026-10, 2026-Q4, 7d, today or last-quarter.`,
  );
}
