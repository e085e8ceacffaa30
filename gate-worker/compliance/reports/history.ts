import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { ROUTINE } from "../../../flow/events/streams.ts";
import type { OrderedReport } from "../../../flow/governance/routine.ts";
import { findOpenReport } from "../../../flow/governance/schedules.ts";
import type { Services } from "../../core/index.ts";

/** Most questions are about the last few events. */
const PAGE = { first: 8, later: 256 };

async function* walkEvents({ gate, log }: Services): AsyncGenerator<Event> {
  for (let before: number | undefined, isAtStart = false; !isAtStart; ) {
    const page = (await log.streamTail(ROUTINE, before === undefined ? PAGE.first : PAGE.later, before)).map(
      assumeEvent,
    );
    yield* page.toReversed();
    before = page[0]?.index;
    isAtStart = !page[0]?.seq;
  }
  yield* gate.governance.events.toReversed();
}

/** The reports that were ordered from an index on, newest first. It reads back only as far as it is asked. */
export async function* walkReports(services: Services, from = 0): AsyncGenerator<OrderedReport> {
  const later = new Map<number, OrderedReport["ended"]>();
  for await (const event of walkEvents(services)) {
    if (event.index < from) return;
    if (event.type === "report.made" || event.type === "report.failed") later.set(event.body.report, event);
    if (event.type !== "report.ordered") continue;
    yield { ordered: event, ended: later.get(event.index) };
    later.delete(event.index);
  }
}

/** The `report.made` events from an index on, oldest first. */
export async function listMadeSince(services: Services, from: number): Promise<Event<"report.made">[]> {
  const made: Event<"report.made">[] = [];
  for await (const event of walkEvents(services)) {
    if (event.index < from) break;
    if (event.type === "report.made") made.push(event);
  }
  return made.reverse();
}

/** By the index of its order. It reads on from there, and only as far as the report's end. */
export async function findReport({ gate, log }: Services, report: number): Promise<OrderedReport | undefined> {
  const open = findOpenReport(gate.governance, report);
  if (open || !Number.isInteger(report) || report < 0 || report >= log.head.size) return open;
  const [ordered] = (await log.leaves([report])).map(assumeEvent);
  if (ordered?.type !== "report.ordered") return undefined;
  const isEnd = (event: Event): event is Event<"report.made" | "report.failed"> =>
    (event.type === "report.made" || event.type === "report.failed") && event.body.report === report;
  const earlier: readonly Event[] = gate.governance.events;
  let ended = earlier.find(isEnd);
  for await (const page of ended ? [] : log.streamFrom(ROUTINE, report)) {
    ended = page.map(assumeEvent).find(isEnd);
    if (ended) break;
  }
  return { ordered, ended };
}

/** The newest reports that were ordered before an index, and whether there are older ones. */
export async function listReports(services: Services, most: number, before = Number.POSITIVE_INFINITY) {
  const reports: OrderedReport[] = [];
  for await (const report of walkReports(services)) {
    if (report.ordered.index >= before) continue;
    if (reports.length === most) return { reports, hasOlder: true };
    reports.push(report);
  }
  return { reports, hasOlder: false };
}
