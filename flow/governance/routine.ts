import type { Event, RoutineEventType } from "../events/event.ts";
import { unhandled } from "../events/event-types.ts";
import { MOST_CARRIED } from "../events/routine.ts";
import { ROUTINE } from "../events/streams.ts";

/** A reader starts at the last `routine.carried`, so this bounds what a start reads and what a pack holds. */
export const CARRIED_EVERY = 64;

/** A report is known by the index of its order. */
export interface OrderedReport {
  readonly ordered: Event<"report.ordered">;
  readonly ended?: Event<"report.made" | "report.failed"> | undefined;
  /** Known only of a report that is open. */
  readonly announced?: Event<"report.announced"> | undefined;
}

/** All of the routine records that a permit can still depend on. It does not grow with their number. */
export interface Routine {
  /** Oldest first. See `keepOpen`. */
  readonly reports: readonly OrderedReport[];
  /** By system, the latest. */
  readonly purges: ReadonlyMap<string | null, Event<"retention.applied">>;
  /** Those of the newest event in the routine stream, or -1 before the first. */
  readonly index: number;
  readonly seq: number;
  readonly sinceCarried: number;
  /** False from a gap in the stream until a `routine.carried` shows that nothing open was left out. */
  readonly isWhole: boolean;
}

export const NO_ROUTINE: Routine = {
  reports: [],
  purges: new Map(),
  index: -1,
  seq: -1,
  sinceCarried: 0,
  isWhole: true,
};

export const isScheduled = ({ ordered }: OrderedReport): boolean => ordered.body.schedule !== undefined;

export const isMade = ({ ended }: OrderedReport): boolean => ended?.type === "report.made";

/** The index of the newest `report.made`, or -1. */
export const findNewestMade = (reports: readonly OrderedReport[]): number =>
  reports.reduce((newest, report) => Math.max(newest, (isMade(report) && report.ended?.index) || -1), -1);

/**
 * A report stays while it waits to be made or announced. So do, of each system's scheduled ones, the attempts at the
 * latest period and the last that was made. So does the newest of all that were made, which outdates an erasure's plan.
 */
function keepOpen(reports: readonly OrderedReport[]): OrderedReport[] {
  const [reached, lastMade] = [new Map<string, string | null>(), new Map<string, OrderedReport>()];
  for (const report of reports.filter(isScheduled)) {
    const { system, until } = report.ordered.body;
    reached.set(system, until);
    if (isMade(report)) lastMade.set(system, report);
  }
  const newest = findNewestMade(reports);
  return reports.filter((report) => {
    const { system, until } = report.ordered.body;
    if (!report.ended || report.ended.index === newest) return true;
    return (
      isScheduled(report) && (!report.announced || reached.get(system) === until || lastMade.get(system) === report)
    );
  });
}

/** The events from which the state can be folded again, in order. */
export const listOpenEvents = ({ reports, purges }: Routine): number[] =>
  [...reports.flatMap(({ ordered, ended, announced }) => [ordered, ended, announced]), ...purges.values()]
    .flatMap((event) => event?.index ?? [])
    .sort((one, other) => one - other);

/** What a `routine.carried` must list, if one is due. */
export function listDueToCarry(routine: Routine): number[] | undefined {
  if (routine.sinceCarried < CARRIED_EVERY) return undefined;
  const open = listOpenEvents(routine);
  return open.length <= Math.min(routine.sinceCarried, MOST_CARRIED) ? open : undefined;
}

/** The state as it is just before this event, which may not be the next of its stream. */
export const noteGap = (routine: Routine, { stream, seq }: Event): Routine =>
  stream === ROUTINE && seq !== routine.seq + 1 ? { ...routine, isWhole: false } : routine;

function foldRecord(routine: Routine, event: Event<RoutineEventType>): Routine {
  const { reports, purges } = routine;
  const update = (index: number, change: Omit<OrderedReport, "ordered">): Routine => ({
    ...routine,
    reports: keepOpen(reports.map((report) => (report.ordered.index === index ? { ...report, ...change } : report))),
  });
  switch (event.type) {
    case "retention.applied":
      return { ...routine, purges: new Map(purges).set(event.body.system, event) };
    case "report.ordered":
      return { ...routine, reports: keepOpen([...reports, { ordered: event }]) };
    case "report.made":
    case "report.failed":
      return update(event.body.report, { ended: event });
    case "report.announced":
      return update(event.body.report, { announced: event });
    case "routine.carried": {
      const open = new Set(event.body.open);
      const carried = {
        ...routine,
        reports: reports.filter(({ ordered }) => open.has(ordered.index)),
        purges: new Map([...purges].filter(([, { index }]) => open.has(index))),
      };
      return { ...carried, isWhole: listOpenEvents(carried).join() === event.body.open.join() };
    }
    default:
      return unhandled(event);
  }
}

/** It changes nothing in place, so a write that is undone only has to put the earlier state back. */
export function evolveRoutine(routine: Routine, event: Event<RoutineEventType>): Routine {
  const folded = foldRecord(noteGap(routine, event), event);
  if (event.stream !== ROUTINE) return folded;
  const sinceCarried = event.type === "routine.carried" ? 0 : routine.sinceCarried + 1;
  return { ...folded, index: event.index, seq: event.seq, sinceCarried };
}
