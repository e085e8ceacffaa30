import type { Event } from "../events/event.ts";
import { unhandled } from "../events/event-types.ts";
import type { Governance } from "./state.ts";
import { governanceView } from "./view.ts";

export interface Hold {
  readonly placed: Event<"hold.placed">;
  released?: Event<"hold.released">;
}

export interface OrderedReport {
  readonly ordered: Event<"report.ordered">;
  ended?: Event<"report.made" | "report.failed">;
}

/** Holds and reports are known by the index of the event that began them. */
export interface Compliance {
  /** By system, the one in force. */
  readonly profiles: Map<string, Event<"profile.set">>;
  readonly holds: Map<number, Hold>;
  readonly reports: Map<number, OrderedReport>;
  readonly erasures: Event<"erasure.ordered">[];
  /** By system, the latest. */
  readonly purges: Map<string | null, Event<"retention.applied">>;
}

export const complianceView = governanceView(
  "compliance",
  (): Compliance => ({ profiles: new Map(), holds: new Map(), reports: new Map(), erasures: [], purges: new Map() }),
  ({ profiles, holds, reports, erasures, purges }, event) => {
    switch (event.type) {
      case "profile.set":
        profiles.set(event.body.system, event);
        break;
      case "hold.placed":
        holds.set(event.index, { placed: event });
        break;
      case "hold.released": {
        const hold = holds.get(event.body.hold);
        if (hold) hold.released = event;
        break;
      }
      case "report.ordered":
        reports.set(event.index, { ordered: event });
        break;
      case "report.made":
      case "report.failed": {
        const report = reports.get(event.body.report);
        if (report) report.ended = event;
        break;
      }
      case "erasure.ordered":
        erasures.push(event);
        break;
      case "retention.applied":
        purges.set(event.body.system, event);
        break;
      default:
        unhandled(event);
    }
  },
);

/** What a piece of content belongs to, as far as a hold asks. */
export interface Belonging {
  readonly system: string | null;
  /** The root of its family. */
  readonly run?: string | undefined;
  /** The first and the last instant that it bears on: one and the same, but for a list or a report. */
  readonly from: string;
  readonly to: string;
}

export function holdsInForce(governance: Governance): Event<"hold.placed">[] {
  return [...complianceView(governance).holds.values()].flatMap(({ placed, released }) => (released ? [] : placed));
}

export function covers({ body: hold }: Event<"hold.placed">, content: Belonging): boolean {
  if (hold.run !== undefined) return hold.run === content.run;
  const hasBegun = hold.from === null || content.to >= hold.from;
  return hold.system === content.system && hasBegun && (hold.until === null || content.from < hold.until);
}
