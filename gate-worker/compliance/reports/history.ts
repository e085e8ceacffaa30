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
  const later = new Map<number, Omit<OrderedReport, "ordered">>();
  for await (const event of walkEvents(services)) {
    if (event.index < from) return;
    if (event.type === "report.announced") later.set(event.body.report, { announced: event });
    if (event.type === "report.made" || event.type === "report.failed")
      later.set(event.body.report, { ...later.get(event.body.report), ended: event });
    if (event.type !== "report.ordered") continue;
    yield { ordered: event, ...later.get(event.index) };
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

/** By the index of its order. */
export async function findReport(services: Services, report: number): Promise<OrderedReport | undefined> {
  const { gate, log } = services;
  const open = findOpenReport(gate.governance, report);
  if (open || !Number.isInteger(report) || report < 0 || report >= log.head.size) return open;
  if ((await log.leaves([report]))[0]?.entry.type !== "report.ordered") return undefined;
  for await (const found of walkReports(services, report)) if (found.ordered.index === report) return found;
  return undefined;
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
