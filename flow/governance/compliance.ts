import type { Body, Event } from "../events/event.ts";
import { unhandled } from "../events/event-types.ts";
import { counted } from "../wording.ts";
import type { Governance } from "./state.ts";
import { governanceView } from "./view.ts";

export interface Hold {
  readonly placed: Event<"hold.placed">;
  released?: Event<"hold.released">;
}

export interface Schedule {
  readonly set: Event<"report.scheduled">;
  /** The event that turned it on. A later change of interval or time zone keeps it, so that no day is left out. */
  readonly began: Event<"report.scheduled">;
}

/** A hold is known by the index of the event that began it. */
export interface Compliance {
  /** By system, the one in force. */
  readonly profiles: Map<string, Event<"profile.set">>;
  /** By system, oldest first. */
  readonly profileHistory: Map<string, Event<"profile.set">[]>;
  /** By the index of a profile, in force or not: what is left of its texts after the latest erasure. */
  readonly redactions: Map<number, Event<"profile.redacted">>;
  readonly holds: Map<number, Hold>;
  /** By system, those in force. */
  readonly schedules: Map<string, Schedule>;
  readonly erasures: Event<"erasure.ordered">[];
  /** By the index of an erasure, the later one that took over what it had kept. */
  readonly continued: Map<number, Event<"erasure.ordered">>;
}

export const complianceView = governanceView(
  "compliance",
  (): Compliance => ({
    profiles: new Map(),
    profileHistory: new Map(),
    redactions: new Map(),
    holds: new Map(),
    schedules: new Map(),
    erasures: [],
    continued: new Map(),
  }),
  ({ profiles, profileHistory, redactions, holds, schedules, erasures, continued }, event) => {
    switch (event.type) {
      case "profile.set":
        profiles.set(event.body.system, event);
        profileHistory.set(event.body.system, [...(profileHistory.get(event.body.system) ?? []), event]);
        break;
      case "profile.redacted":
        redactions.set(event.body.profile, event);
        break;
      case "hold.placed":
        holds.set(event.index, { placed: event });
        break;
      case "hold.released": {
        const hold = holds.get(event.body.hold);
        if (hold) hold.released = event;
        break;
      }
      case "report.scheduled": {
        const { system, every } = event.body;
        if (every === null) schedules.delete(system);
        else schedules.set(system, { began: event, ...schedules.get(system), set: event });
        break;
      }
      case "erasure.ordered":
        erasures.push(event);
        for (const earlier of event.body.continues ?? []) continued.set(earlier, event);
        break;
      default:
        unhandled(event);
    }
  },
);

/** What a piece of content belongs to, as far as a hold asks. */
export interface Belonging {
  readonly event: number;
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

function covers({ body: hold }: Event<"hold.placed">, { event, system, run, from, to }: Belonging): boolean {
  if (hold.gathered) return run === undefined ? hold.gathered.events.includes(event) : hold.gathered.runs.includes(run);
  if (hold.run !== undefined) return hold.run === run;
  return (
    hold.system === system && (hold.from === null || to >= hold.from) && (hold.until === null || from < hold.until)
  );
}

export const describeGathered = ({ runs, events }: NonNullable<Body<"hold.placed">["gathered"]>): string =>
  [
    runs.length > 0 && counted(runs.length, "run"),
    events.length > 0 && counted(events.length, runs.length > 0 ? "other event" : "event"),
  ]
    .filter(Boolean)
    .join(" and ") || "nothing";

/** The first of these holds that covers the content itself, or anything that it is attached to. */
export const findHold = (holds: readonly Event<"hold.placed">[], belongings: readonly Belonging[]) =>
  holds.find((hold) => belongings.some((belonging) => covers(hold, belonging)));

/** The erasures that had to keep something, and that no later one has taken over. */
export function listOwedErasures(governance: Governance): Event<"erasure.ordered">[] {
  const { erasures, continued } = complianceView(governance);
  return erasures.filter(({ index, body }) => body.kept.length > 0 && !continued.has(index));
}

/** The event that stores a profile's texts now. */
export const findProfileTexts = (governance: Governance, set: Event<"profile.set">) =>
  complianceView(governance).redactions.get(set.index) ?? set;
