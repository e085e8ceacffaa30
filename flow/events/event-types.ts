import type { Event, EventType, GovernanceEventType } from "./event.ts";

/** The parts of the governance state. Each is folded by a function of its own. */
export type Fold =
  "systems" | "people" | "anchoring" | "compliance" | "recovery" | "proposals" | "loosenings" | "cases" | "routine";

/** What else must know of an event type. */
export type Concern =
  /** It can make something more trusted, less secret or less guarded. */
  | "trust"
  /** It commits to content, which needs a level at which it is shown and a place for erasure and holds. */
  | "content"
  /** It depends on earlier events, so a trace follows it. */
  | "trace"
  /** It is about an earlier event, and is listed on that event's page. */
  | "about"
  /** It brings a permanent text, which a mirror must copy. */
  | "text"
  /** It goes to the SIEM feed. Every governance event does, without this mark. */
  | "siem"
  | "webhook";

/** A governance event must change some state, or it would be recorded and do nothing. */
type Row<Type extends EventType> = Type extends GovernanceEventType
  ? readonly [Fold, ...(Fold | Concern)[]]
  : readonly Concern[];

/**
 * Every event type, with the code that must handle it. Each handler switches over exactly its own types, so the
 * compiler asks for a case wherever a row says so, and everywhere for a type that has no row.
 */
export const EVENT_TYPES = {
  "run.opened": ["content", "trust"],
  "run.forked": ["content"],
  "run.returned": ["content", "trace"],
  "run.closed": [],
  "value.attested": ["content", "trust"],
  "value.written": ["content", "trust", "trace"],
  "value.computed": ["content", "trust", "trace"],
  "value.read": ["content", "trace"],
  "plan.recorded": ["content", "trace"],
  "plan.branched": ["content", "trust", "trace"],
  "call.decided": ["content", "trust", "trace", "about", "siem"],
  "call.finished": ["content", "trust", "trace", "about"],
  declassified: ["trust", "trace", "about"],
  "request.opened": ["content", "trace", "about", "webhook"],
  "request.signed": ["content", "trace", "about", "siem", "webhook"],
  "request.withdrawn": ["about"],
  "request.overtaken": ["about", "webhook"],

  "log.started": ["systems", "anchoring"],
  "rules.adopted": ["systems", "trust"],
  "system.created": ["systems", "trust"],
  "mode.set": ["systems", "loosenings", "content", "trust", "webhook"],
  "tree.changed": ["systems", "proposals", "content", "trust", "text", "webhook"],
  "setting.changed": ["systems", "loosenings", "content", "trust"],
  "key.created": ["systems", "loosenings", "content", "trust", "webhook"],
  "upstream.added": ["systems", "trust"],
  "upstream.removed": ["systems"],
  "key.revoked": ["systems"],
  "invite.created": ["people", "content"],
  "invite.revoked": ["people"],
  "person.joined": ["people", "content", "about"],
  "person.signed-out": ["people"],
  "person.confirmed": ["people", "trust"],
  "person.removed": ["people", "content"],
  "provider-group.mapped": ["people", "content", "trust"],
  "provider-group.unmapped": ["people", "about"],
  "grant.given": ["people", "loosenings", "trust"],
  "grant.revoked": ["people", "about"],
  "signing-key.enrolled": ["people", "loosenings", "trust", "trace"],
  "signing-key.revoked": ["people", "about"],
  "anchor.added": ["anchoring", "trust", "text"],
  "anchor.removed": ["anchoring", "trust"],
  "secret.rotated": ["anchoring", "trust"],
  "secret.retired": ["anchoring"],
  "anchor-key.rotated": ["anchoring", "trust"],
  "log-key.rotated": ["anchoring", "trust"],
  "profile.set": ["compliance", "content"],
  "profile.redacted": ["compliance", "content"],
  "hold.placed": ["compliance", "content"],
  "hold.released": ["compliance", "content"],
  "erasure.ordered": ["compliance", "content"],
  "report.scheduled": ["compliance"],
  "change.proposed": ["proposals", "content", "webhook"],
  "change.signed": ["proposals", "content", "webhook"],
  "loosening.proposed": ["loosenings", "content", "webhook"],
  "loosening.signed": ["loosenings", "content", "about"],
  "log.recovered": ["recovery", "systems", "anchoring", "content", "trust"],
  "recovery.reviewed": ["recovery", "content", "trust"],
  "case.opened": ["cases", "content"],
  "case.updated": ["cases", "about"],
  "case.gathered": ["cases"],
  "case.dropped": ["cases"],
  "case.pinned": ["cases", "content", "about"],
  "case.noted": ["cases", "content", "about"],
  "case.held": ["cases"],
  "case.exported": ["cases", "about"],
  "incident.classified": ["cases", "content", "about"],
  "incident.reported": ["cases", "content", "about"],

  "retention.applied": ["routine"],
  "report.ordered": ["routine"],
  "report.made": ["routine", "content"],
  "report.failed": ["routine"],
  "report.announced": ["routine"],
  "routine.carried": ["routine"],

  "server.started": [],
  "server.heartbeat": [],
  "server.stopped": [],
  "log.checked": [],
  "login.started": ["siem"],
  "login.ended": ["siem"],
  "login.refused": ["siem"],
  "finding.raised": ["about", "siem", "webhook"],
  "finding.acknowledged": ["content", "about", "siem"],
  "note.added": ["content", "about"],
  "content.revealed": ["content", "about", "siem"],
  "value.searched": ["siem"],
  "reconciliation.kept": ["content"],
  "reconciliation.settled": ["content", "about"],
  "layout.confirmed": ["content"],
  "view.exported": ["content", "siem"],
  "view.saved": ["content"],
  "view.forgotten": [],
  "view.matched": ["webhook"],
  "signature.refused": ["about", "siem"],
  "anchor.recorded": ["text"],
  "anchor.failed": [],
  "pack.exported": ["siem"],
  "content.erased": ["text", "siem"],
  "subject.searched": ["siem"],
  "report.downloaded": ["siem"],
  "change.refused": ["content", "siem"],

  reported: ["content"],
} as const satisfies { readonly [Type in EventType]: Row<Type> };

type Rows = typeof EVENT_TYPES;
type TypesWithout<Mark> = { [Type in keyof Rows]: Mark extends Rows[Type][number] ? never : Type }[keyof Rows];

export type TypesFor<Mark extends Fold | Concern> = Exclude<
  Mark extends Fold ? GovernanceEventType : EventType,
  TypesWithout<Mark>
>;

/** Picked from the union. Intersecting two unions instead makes the compiler try every pair, which takes minutes. */
export type EventFor<Mark extends Fold | Concern> = Extract<Event, { readonly type: TypesFor<Mark> }>;

const MARKS = new Map<string, ReadonlySet<string>>(
  Object.entries(EVENT_TYPES).map(([type, row]) => [type, new Set(row)]),
);

export function isFor<Mark extends Fold | Concern>(mark: Mark, event: Event): event is EventFor<Mark> {
  return MARKS.get(event.type)?.has(mark) ?? false;
}

/** The `default` of a switch over event types. It compiles only when no type is left. */
export function unhandled(event: never): never {
  throw new Error(`Nothing handles the event type "${(event as Event).type}".`);
}
