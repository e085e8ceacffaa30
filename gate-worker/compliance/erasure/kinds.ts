import { type Case, casesView } from "../../../flow/cases/cases.ts";
import { assumeEvent, type Event, type EventType, type RunEventType } from "../../../flow/events/event.ts";
import type { TypesFor } from "../../../flow/events/event-types.ts";
import { complianceView } from "../../../flow/governance/compliance.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { LogReader } from "../../../ledger/log.ts";
import type { Services } from "../../core/index.ts";
import { readWords } from "../reports/read-words.ts";
import type { StoredReport } from "../reports/stored.ts";

interface About {
  /** A hold on any of them covers it. It is purged by the retention period of the first. */
  readonly systems?: readonly string[];
  /** It bears on the time from this instant up to its event. Empty from the start of the log. */
  readonly from?: string;
  /** It bears on the time after its event too, up to this instant, and ages from then. Null while there is no end. */
  readonly to?: string | null;
  /** More events that it is attached to. A hold on any of them covers it. */
  readonly events?: readonly number[];
  /** It is a text of this case. A hold on any event that the case has gathered covers it. */
  readonly case?: Case | undefined;
}

/**
 * How one kind of content outside runs is found, held, erased and purged. With only a name, it is searched as it stands in
 * the vault, belongs to its event's `system` and time, and is attached to the events that its event is "about".
 */
interface Kind<Type extends EventType> {
  /** As a preview names it. */
  readonly name: string;
  about?(event: Event<Type>, governance: Governance, log: LogReader): About | Promise<About>;
  /** While the deployment depends on it, an erasure keeps it as owed, and the purge leaves it. */
  isInForce?(event: Event<Type>, governance: Governance): boolean;
  /** Who people, keys and systems are is no log of use, and stays until it is erased. */
  readonly outlivesRetention?: true;
  /** The commitments of the content that it copies from. It is erased with any of them. Asked of reports alone. */
  quotes?(content: unknown): readonly string[];
  /** For one item that is about many people: its parts, of which a person's export gets only those that match. */
  listParts?(content: unknown): readonly unknown[];
  /** What it stores outside the vault, under a key in its content, for a search to read. */
  readOutside?(services: Services, event: Event<Type>, content: unknown): Promise<readonly unknown[] | undefined>;
}

/** A case's texts are of its system, and start to age when it is closed. */
function aboutCase({ index, body }: { index: number; body: object }, governance: Governance) {
  const state = casesView(governance).get("case" in body ? Number(body.case) : index);
  return {
    case: state,
    systems: state ? [state.opened.body.system] : [],
    to: (state?.status === "closed" && state.updated?.time) || null,
  };
}

/** Every type whose row in `EVENT_TYPES` says "content". That of runs is followed by `derivedFrom` instead. */
const KINDS: { readonly [Type in Exclude<TypesFor<"content">, RunEventType>]: Kind<Type> } = {
  "mode.set": { name: "The reason for a change of mode" },
  "tree.changed": { name: "The names of a governed tree's files" },
  "setting.changed": {
    name: "A setting",
    isInForce: ({ index, body }, { settings }) => settings.get(body.name)?.index === index,
  },
  "key.created": { name: "A key's name", outlivesRetention: true },
  "invite.created": { name: "An invitation" },
  "person.joined": { name: "An account's name and address", outlivesRetention: true },
  "person.removed": { name: "The reason for removing an account" },
  "provider-group.mapped": {
    name: "A group of the identity provider",
    isInForce: ({ index }, { mappings }) => !mappings.get(index)?.unmapped,
  },
  "profile.set": {
    name: "A system's profile",
    about({ index, body }, governance) {
      const history = complianceView(governance).profileHistory.get(body.system);
      return { to: history?.find((later) => later.index > index)?.time ?? null };
    },
    outlivesRetention: true,
  },
  "profile.redacted": {
    name: "A system's profile",
    about: ({ body }) => ({ events: [body.profile] }),
    outlivesRetention: true,
  },
  "hold.placed": {
    name: "The reason for a legal hold",
    isInForce: ({ index }, governance) => !complianceView(governance).holds.get(index)?.released,
  },
  "hold.released": { name: "The reason for releasing a hold", about: ({ body }) => ({ events: [body.hold] }) },
  "erasure.ordered": { name: "The reason for an erasure" },
  "report.made": {
    name: "A stored report",
    async about({ body }, _, log) {
      const [ordered] = (await log.leaves([body.report])).map(assumeEvent);
      const order = ordered?.type === "report.ordered" && ordered.body;
      return order ? { systems: [order.system], from: order.from ?? "", events: [body.report] } : {};
    },
    quotes: (content) => (content as StoredReport).quotes,
    readOutside: (services, event, content) => readWords(services, event, content as StoredReport),
  },
  "change.proposed": { name: "A proposed change" },
  "loosening.proposed": { name: "The reason for a proposed mode, or a proposed key's name" },
  "loosening.signed": { name: "The reason for signing a loosening" },
  "change.signed": { name: "The reason for signing a change", about: ({ body }) => ({ events: [body.proposal] }) },
  "change.refused": { name: "A refused change" },
  "log.recovered": { name: "The reason for a recovery" },
  "recovery.reviewed": { name: "The review of a recovery" },
  "finding.acknowledged": { name: "The acknowledgement of a finding" },
  "note.added": { name: "An auditor's note" },
  "content.revealed": { name: "The reason for revealing content" },
  "view.exported": { name: "An exported view's query" },
  "view.saved": { name: "A saved view" },
  "reconciliation.kept": {
    name: "A kept reconciliation",
    about: ({ body }, { systems }) => ({
      systems: body.systems.length > 0 ? body.systems : [...systems.keys()],
      from: body.from ?? "",
    }),
    listParts(content) {
      const { entries, ...rest } = JSON.parse(content as string) as { entries: unknown[] };
      return [...entries, ...Object.values(rest).flat()];
    },
  },
  "reconciliation.settled": { name: "A note on a row of a reconciliation" },
  "layout.confirmed": { name: "A bank statement's layout" },
  "case.opened": { name: "A case's title", about: aboutCase },
  "case.pinned": { name: "A query that is pinned to a case", about: aboutCase },
  "case.noted": { name: "A note in a case", about: aboutCase },
  "incident.classified": { name: "The reason for an incident's classification", about: aboutCase },
  "incident.reported": { name: "The recipient of a report on an incident", about: aboutCase },
  reported: { name: "An event that another gate reported" },
};

/** Nothing for a type of a run, or one without content. */
export const findKind = (type: EventType) => (KINDS as Partial<Record<EventType, Kind<EventType>>>)[type];
