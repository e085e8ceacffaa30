import { assumeEvent, type Event } from "../../flow/events/event.ts";
import { isContentLost } from "../../flow/governance/recovery.ts";
import type { Json } from "../../flow/json.ts";
import { type Confidentiality, confidentialityOf, isWithin, join, type Label } from "../../flow/label.ts";
import { listCommitments } from "../../flow/replay/commitments.ts";
import type { LogReader } from "../../ledger/log.ts";
import type { Services } from "../core/index.ts";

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

/** What people wrote about the ledger itself: names, reasons and notes. Any other content without a label is secret. */
const INTERNAL_TYPES: ReadonlySet<string> = new Set([
  "run.opened",
  "run.forked",
  "mode.set",
  "log.recovered",
  "recovery.reviewed",
  "tree.changed",
  "key.created",
  "person.joined",
  "finding.acknowledged",
  "note.added",
  "content.revealed",
  "view.exported",
]);

export function listContentSlots(event: Event): Slot[] {
  const { type, body } = event;
  // A setting's content can be a credential, which no reader has any use for.
  if (type === "setting.changed") return [];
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
    return body.names
      ? [...passed, { name: "names", commitment: body.names, level: confidentialityOf(body.decider.label) }]
      : passed;
  }
  const unlabelled = INTERNAL_TYPES.has(type) ? "internal" : "secret";
  const level = "label" in body ? confidentialityOf(body.label) : unlabelled;
  const fields: Record<string, unknown> = body;
  return listCommitments(event).map((commitment) => {
    const name = Object.keys(fields).find((field) => fields[field] === commitment) ?? "content";
    return { name, commitment, level: type === "plan.branched" ? "secret" : level };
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
  { log, gate }: Services,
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
  const openings = await log.content(cleared);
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
