import { assumeEvent, type Event } from "../../flow/events/event.ts";
import { isFor, type TypesFor } from "../../flow/events/event-types.ts";
import { isContentLost } from "../../flow/governance/recovery.ts";
import type { Json } from "../../flow/json.ts";
import { type Confidentiality, confidentialityOf, isWithin, join, type Label, UNLABELLED } from "../../flow/label.ts";
import { listCommitments } from "../../flow/replay/commitments.ts";
import type { LogReader } from "../../ledger/log.ts";
import { createPace, type Services } from "../core/index.ts";

/** Content as one reader may see it. */
export type Shown =
  | { readonly state: "shown"; readonly content: Json }
  | { readonly state: "hidden"; readonly level: Confidentiality }
  | { readonly state: "erased" }
  /** Its event was appended again from a mirror after a restore. */
  | { readonly state: "lost" };

export interface ContentItem {
  /** The argument's name, or the field of the event that commits to it. */
  readonly name: string;
  readonly commitment: string;
  readonly level: Confidentiality;
  readonly value: Shown;
}

type Slot = Omit<ContentItem, "value">;

/**
 * The level at which a type's content is shown: that of its own labels, `internal` for what people wrote about the
 * ledger itself, such as names and notes, and `secret` for the rest.
 */
const LEVELS = {
  "run.returned": "labelled",
  "value.attested": "labelled",
  "value.written": "labelled",
  "value.computed": "labelled",
  "value.read": "labelled",
  "plan.recorded": "labelled",
  "call.decided": "labelled",
  "call.finished": "labelled",
  "request.opened": "labelled",
  "run.opened": "internal",
  "run.forked": "internal",
  "mode.set": "internal",
  "loosening.proposed": "internal",
  "log.recovered": "internal",
  "recovery.reviewed": "internal",
  "tree.changed": "internal",
  "key.created": "internal",
  "person.joined": "internal",
  "person.removed": "internal",
  "provider-group.mapped": "internal",
  "finding.acknowledged": "internal",
  "note.added": "internal",
  "content.revealed": "internal",
  "view.exported": "internal",
  "view.saved": "internal",
  "layout.confirmed": "internal",
  "reconciliation.kept": "secret",
  "reconciliation.settled": "secret",
  "case.opened": "secret",
  "case.pinned": "secret",
  "case.noted": "secret",
  "incident.classified": "secret",
  "incident.reported": "secret",
  "plan.branched": "secret",
  "request.signed": "secret",
  "setting.changed": "secret",
  "invite.created": "secret",
  "profile.set": "secret",
  "profile.redacted": "secret",
  "hold.placed": "secret",
  "hold.released": "secret",
  "erasure.ordered": "secret",
  "report.made": "secret",
  "change.proposed": "secret",
  "change.signed": "secret",
  "loosening.signed": "secret",
  "change.refused": "secret",
  reported: "secret",
} as const satisfies Record<TypesFor<"content">, "labelled" | "internal" | "secret">;

export function listContentSlots(event: Event): Slot[] {
  if (!isFor("content", event)) return [];
  const { type, body } = event;
  // A setting's content can be a credential, which no reader has any use for.
  if (type === "setting.changed") return [];
  // What an order still owes names the person, and is for the erasure alone to read.
  if (type === "erasure.ordered") return [{ name: "reason", commitment: body.reason, level: "secret" }];
  // By far the most common event, which the general way below would slow.
  if (type === "reported") return [{ name: "content", commitment: body.content, level: LEVELS[type] }];
  if (type === "request.opened") {
    return body.arguments.flatMap(({ name, content, from }) =>
      content ? { name, commitment: content, level: confidentialityOf(from) } : [],
    );
  }
  if (type === "call.decided") {
    const passed = body.arguments.map(({ name, content }, position) => ({
      name: name ?? `argument ${position + 1}`,
      commitment: content,
      level: confidentialityOf(body.checked[position]?.label ?? "untrusted secret"),
    }));
    const level = confidentialityOf(body.decider.label);
    const about = (["forms", "names"] as const).flatMap((name) =>
      body[name] ? { name, commitment: body[name], level } : [],
    );
    return [...passed, ...about];
  }
  // A query or a reconciliation can quote other content, so its leaf states a level.
  const stated = ("level" in body && body.level) || LEVELS[type];
  const level = stated === "labelled" ? confidentialityOf("label" in body ? body.label : UNLABELLED) : stated;
  const fields: Record<string, unknown> = body;
  return listCommitments(event).map((commitment) => {
    const name = Object.keys(fields).find((field) => fields[field] === commitment) ?? "content";
    return { name, commitment, level };
  });
}

/** A signer's reason may quote its request, so it is as confidential as that is. */
async function reasonSlotsOf(log: LogReader, { body }: Event<"request.signed">): Promise<Slot[]> {
  const [opened] = (await log.leaves([body.request])).map(assumeEvent);
  const labels: Label[] =
    opened?.type === "request.opened" ? opened.body.arguments.map(({ from }) => from) : ["untrusted secret"];
  const level = confidentialityOf(labels.reduce(join, "trusted internal"));
  return [{ name: "reason", commitment: body.reason, level }];
}

/** Reads these events' content as far as a clearance reaches. What lies above it is not taken from the vault at all. */
export async function readShownContent(
  { log, gate, database }: Services,
  events: readonly Event[],
  clearanceOf: (event: Event) => Confidentiality,
  isWanted: (name: string) => boolean = () => true,
): Promise<(event: Event) => ContentItem[]> {
  const slots = new Map<number, Slot[]>();
  for (const event of events) {
    const all = event.type === "request.signed" ? await reasonSlotsOf(log, event) : listContentSlots(event);
    slots.set(
      event.index,
      all.filter(({ name }) => isWanted(name)),
    );
  }
  const isCleared = (event: Event, { level }: Slot) => isWithin(level, clearanceOf(event));
  const cleared = events.flatMap((event) =>
    (slots.get(event.index) ?? [])
      .filter((slot) => isCleared(event, slot))
      .map(({ commitment }) => ({ at: event.index, commitment })),
  );
  // Only with the embedded database do pages share the gate's thread.
  const openings = await log.content(cleared, database.embedded ? createPace() : undefined);
  const shown = (event: Event, slot: Slot): Shown => {
    if (!isCleared(event, slot)) return { state: "hidden", level: slot.level };
    const opening = openings.get(slot.commitment);
    if (opening) return { state: "shown", content: opening.content as Json };
    return { state: isContentLost(gate.governance, event.index) ? "lost" : "erased" };
  };
  return (event) => (slots.get(event.index) ?? []).map((slot) => ({ value: shown(event, slot), ...slot }));
}

export const valueNamed = (items: readonly ContentItem[], name: string): Shown | undefined =>
  items.find((item) => item.name === name)?.value;
