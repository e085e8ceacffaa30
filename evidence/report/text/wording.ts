import type { Check } from "../../../flow/events/call.ts";
import type { ProfileText, RiskClass } from "../../../flow/events/compliance.ts";
import { counted, formatCount, listed } from "../../../flow/wording.ts";
import { describeDuration } from "../../../ledger/format/duration.ts";
import { calendarDay, instantBefore, localTime } from "../figures/calendar.ts";
import { type ReportScope, type Span, spanMilliseconds, sumBy, type Tally } from "../figures/section.ts";

/** "not stopped", "stopped once", "stopped 3 times". */
export const times = (done: string, count: number): string =>
  count === 0 ? `not ${done}` : `${done} ${count === 1 ? "once" : counted(count, "time")}`;

export const shortened = (text: string, longest: number): string =>
  text.length > longest ? `${text.slice(0, longest).toWellFormed().trimEnd()}…` : text;

export const ofThem = (count: number): string => `${count === 0 ? "none" : formatCount(count)} of them`;

/** Never rounded to none or to all, where it is neither. */
export function percent(part: number, whole: number): string {
  if (whole === 0) return "–";
  const tenths = Math.round((1000 * part) / whole);
  if (tenths === 0 && part > 0) return "under 0.1%";
  return tenths === 1000 && part < whole ? "over 99.9%" : `${tenths / 10}%`;
}

export function describeLength(spans: readonly Span[]): string {
  const seconds = sumBy(spans, spanMilliseconds) / 1000;
  return seconds < 1 ? "under a second" : describeDuration(seconds);
}

const CITED = 5;

/** " (events 4, 9 and 2 more)", or nothing if there are none. */
export function cite(source: Tally | readonly { readonly event: number }[]): string {
  const all = "events" in source ? source.events : [...new Set(source.map(({ event }) => event))];
  const count = "events" in source ? source.count : all.length;
  const shown = all.slice(0, CITED).map(String);
  const more = count > shown.length ? [`${formatCount(count - shown.length)} more`] : [];
  return count === 0 ? "" : ` (${count === 1 ? "event" : "events"} ${listed([...shown, ...more])})`;
}

/** Whole days where its ends are midnights, and otherwise to the minute. */
export function describePeriod({ from, until, timeZone }: Omit<ReportScope, "system">): string {
  const isMidnight = (time: string) => calendarDay(instantBefore(time), timeZone).until === time;
  const start = from && (isMidnight(from) ? calendarDay(from, timeZone).day : localTime(from, timeZone));
  const end =
    until && (isMidnight(until) ? calendarDay(instantBefore(until), timeZone).day : localTime(until, timeZone));
  if (start && end) return start === end ? start : `${start} to ${end}`;
  if (start) return `From ${start} on`;
  return end ? `Up to ${end}` : "The whole log";
}

export const RISK_CLASS_NAMES: Record<RiskClass, string> = {
  "annex-iii-1a": "High-risk: remote biometric identification (Annex III 1(a))",
  "annex-iii-5b": "High-risk: creditworthiness or credit scoring (Annex III 5(b))",
  "annex-iii-other": "High-risk: another use listed in Annex III",
  "annex-i": "High-risk: a product or safety component under Annex I",
  "not-high-risk": "Not high-risk",
};

export const PROFILE_FIELD_NAMES: Record<ProfileText | "riskClass" | "retentionMonths", string> = {
  provider: "Provider",
  deployer: "Deployer",
  purpose: "Intended purpose",
  model: "Model",
  version: "System version",
  oversight: "Overseen by",
  riskClass: "Declared risk class",
  retentionMonths: "Retention period",
};

export const BLOCK_CAUSES: Record<Check, string> = {
  stopped: "The system was stopped",
  "anchor-overdue": "Anchoring was overdue",
  request: "The request could not be used",
  "undeclared-tool": "The tool is not in the policy",
  "undeclared-argument": "An argument is not in the policy",
  "missing-argument": "An argument was missing",
  type: "An argument had the wrong type",
  "hard-rule": "Untrusted data at a critical argument",
  clearance: "Too confidential for the tool",
  deny: "A rule denies the flow",
  "no-allow": "No rule allows the flow",
  condition: "A rule's condition failed",
  readers: "A recipient may not read the data",
  require: "A required step had not succeeded",
  limit: "A limit would have been exceeded",
  once: "The call was a duplicate",
};
