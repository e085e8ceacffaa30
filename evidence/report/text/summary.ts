import { counted, formatCount } from "../../../flow/wording.ts";
import { describeDuration } from "../../../ledger/format/duration.ts";
import type { Figures } from "../figures/fold.ts";
import { spanMilliseconds } from "../figures/section.ts";
import type { Making, Report } from "../report.ts";
import { describeChecked } from "./checked.ts";
import { ofThem, percent, times } from "./wording.ts";

export interface Integrity {
  readonly tone: "ok" | "warning" | "danger";
  readonly title: string;
  readonly text: string;
}

/** `clause` ends the headline, and takes the words that name the period there. */
interface Anchored {
  readonly tone: Integrity["tone"];
  clause(period: string): string;
  readonly text: string;
}

const ANCHORED: Record<Making["anchored"], Anchored> = {
  all: {
    tone: "ok",
    clause: (period) => `and ${period} is anchored`,
    text: "A service that the operator chose vouches for every event of the period.",
  },
  some: {
    tone: "warning",
    clause: (period) => `but ${period} is only partly anchored`,
    text: "For the period's last events, no other party vouches yet.",
  },
  none: {
    tone: "warning",
    clause: (period) => `but ${period} is not anchored`,
    text: "No other party vouches for the period, so whoever holds the database and the keys could have rewritten it.",
  },
};

const ANCHORED_LATE: Anchored = {
  tone: "warning",
  clause: (period) => `but ${period} was anchored late`,
  text: "A service that the operator chose now vouches for the period, but not for what happened to its events while they waited.",
};

/** The period's last events always wait past its end. Up to this, that is no delay. */
const USUAL_TAIL_MS = 3_600_000;

const wasLate = ({ anchoring: { unanchored, anchors } }: Figures): boolean =>
  unanchored.some((span) => span.anchoredBy !== null || anchors.length === 0 || spanMilliseconds(span) > USUAL_TAIL_MS);

function summariseAnchoring({ subject, making: { time, anchored, unanchoredFrom }, figures }: Report): Anchored {
  if (subject.until !== null && subject.until > time) {
    return {
      tone: "warning",
      clause: (period) => `but ${period} has not ended`,
      text: `This report stops at the time when it was made. Make it again after the period's end.${anchored === "all" && unanchoredFrom === undefined ? "" : " Some of its events lack an anchor."}`,
    };
  }
  if (anchored !== "all") return ANCHORED[anchored];
  if (unanchoredFrom !== undefined) {
    return {
      tone: "warning",
      clause: () => "but an anchor is missing",
      text: `An anchor had not answered for the events from ${unanchoredFrom} on, so a verifier may answer that their time is not proved. Make the report again once it has.`,
    };
  }
  return figures && wasLate(figures) ? ANCHORED_LATE : ANCHORED.all;
}

/** The headline speaks of the log only if all of it was checked for this report. */
function summarisePassed(report: Report): Integrity {
  const { isWhole, text, caveat } = describeChecked(report);
  const anchored = summariseAnchoring(report);
  const headline = isWhole
    ? `The log passed its checks, ${anchored.clause("the period")}`
    : `The period passed its checks, ${anchored.clause("it")}`;
  return {
    tone: caveat ? "warning" : anchored.tone,
    title: caveat ? `${headline}. ${caveat}` : headline,
    text: `${text} ${anchored.text}`,
  };
}

export function summariseIntegrity(report: Report): Integrity {
  const { faults, recoveries } = report.making;
  if (faults.length > 0) {
    return { tone: "danger", title: "The log FAILED verification. Do not rely on this report", text: faults.join(" ") };
  }
  const checked = summarisePassed(report);
  if (!recoveries.some(({ hasGap }) => hasGap)) return checked;
  return {
    tone: "danger",
    title: "The record of this period has a gap, which a restore left",
    text: `No figure counts what happened in the gap. ${checked.text}`,
  };
}

export const isEmpty = ({ use }: Figures): boolean => use.days.length === 0;

function whyEmpty({ extent, use }: Figures): string {
  if (extent.registered === null) return "The system was not yet registered.";
  if (extent.first === null && !extent.isOver) return "The period has not begun.";
  const others = use.events > 0 ? `The log has ${counted(use.events, "event")} about its set-up. ` : "";
  return `${others}This does not show that the system was idle: only that nothing went through the gate.`;
}

/** What happened, for a reader who stops at page one. It names nobody. */
export function summariseReport({ figures }: Report): string {
  if (figures === null) return "The log is damaged, so no figure could be counted and no event is enclosed.";
  if (isEmpty(figures)) return `No use of the system was recorded in this period. ${whyEmpty(figures)}`;
  const { use, calls, oversight, findings } = figures;
  const total = calls.allowed + calls.blocked;
  const wait = oversight.waits ? `, after a median wait of ${describeDuration(oversight.waits.median)}` : "";
  const critical = findings.filter(({ severity }) => severity === "critical").length;
  const inVain = calls.blockedInVain.count + calls.importedBlocks.count;
  return [
    `The system began ${counted(use.runs, "run")}, was active on ${counted(use.days.length, "day")} and asked to use a tool ${counted(total, "time")}.`,
    total > 0 &&
      `The verdict was allow for ${formatCount(calls.allowed)} and block for ${formatCount(calls.blocked)} (${percent(calls.blocked, total)}).`,
    inVain > 0 && `${counted(inVain, "block was", "blocks were")} only recorded, and stopped nothing.`,
    calls.requests + oversight.signers.length > 0 &&
      `People were asked to decide ${counted(calls.requests, "time")}; they approved ${counted(oversight.approved.count, "request")} and rejected ${formatCount(oversight.rejected.count)}${wait}.`,
    oversight.stops.count > 0 && `The system was ${times("stopped", oversight.stops.count)}.`,
    findings.length > 0 && `Monitoring raised ${counted(findings.length, "finding")}, ${ofThem(critical)} critical.`,
  ]
    .filter(Boolean)
    .join(" ");
}
