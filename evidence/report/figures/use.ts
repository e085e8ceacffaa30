import { isRunEvent } from "../../../flow/events/event.ts";
import { calendarDay } from "./calendar.ts";
import type { ReportScope, Section } from "./section.ts";

/** A longer silence of the system's runs ends one period of use. */
export const PAUSE_MINUTES = 60;

export interface DayOfUse {
  readonly day: string;
  runs: number;
  allowed: number;
  blocked: number;
  requests: number;
}

export interface PeriodOfUse {
  readonly began: string;
  ended: string;
  readonly first: number;
  last: number;
  runs: number;
  calls: number;
}

export interface Use {
  /** Of the system's runs, and of its own governance. */
  events: number;
  runs: number;
  childRuns: number;
  importedRuns: number;
  /** Only the days on which a run was active. */
  readonly days: DayOfUse[];
  /** Imported runs are left out: their events are dated by the import. */
  readonly periods: PeriodOfUse[];
}

export function useSection({ timeZone }: ReportScope): Section<Use> {
  const use: Use = { events: 0, runs: 0, childRuns: 0, importedRuns: 0, days: [], periods: [] };
  const importedStreams = new Set<string>();
  let dayEnds = "";

  function dayAt(time: string): DayOfUse {
    const latest = use.days.at(-1);
    if (latest && time < dayEnds) return latest;
    const { day, until } = calendarDay(time, timeZone);
    const begun = { day, runs: 0, allowed: 0, blocked: 0, requests: 0 };
    dayEnds = until;
    use.days.push(begun);
    return begun;
  }

  function periodAt(time: string, index: number): PeriodOfUse {
    const latest = use.periods.at(-1);
    if (latest && (time === latest.ended || Date.parse(time) - Date.parse(latest.ended) <= PAUSE_MINUTES * 60_000)) {
      return Object.assign(latest, { ended: time, last: index });
    }
    const begun = { began: time, ended: time, first: index, last: index, runs: 0, calls: 0 };
    use.periods.push(begun);
    return begun;
  }

  return {
    hear({ event, inPeriod, isOwn }) {
      if (!isOwn) return;
      if (event.type === "run.opened" && event.body.imported) importedStreams.add(event.stream);
      const isImported = importedStreams.has(event.stream);
      if (event.type === "run.closed") importedStreams.delete(event.stream);
      if (!inPeriod) return;
      use.events += 1;
      if (!isRunEvent(event)) return;

      const day = dayAt(event.time);
      const period = isImported ? undefined : periodAt(event.time, event.index);
      if (event.type === "run.opened" && event.body.parent !== undefined) use.childRuns += 1;
      else if (event.type === "run.opened") {
        use.runs += 1;
        day.runs += 1;
        if (period) period.runs += 1;
        else use.importedRuns += 1;
      } else if (event.type === "call.decided") {
        day[event.body.verdict === "allow" ? "allowed" : "blocked"] += 1;
        if (period) period.calls += 1;
      } else if (event.type === "request.opened") day.requests += 1;
    },
    figures: () => use,
  };
}
