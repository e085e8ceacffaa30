import { z } from "zod";
import type { Body, Event } from "../../../../flow/events/event.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import type { Services } from "../../../core/index.ts";
import { Bitmap } from "../../../worker/index.ts";
import { type Inquiry, inquire } from "../inquiry.ts";
import { loadNamer } from "../names.ts";
import { createReader, type Reader } from "../reader.ts";
import { eventsAt, ofType } from "../rows/frame.ts";
import type { Named } from "../rows.ts";
import { findQueryLevel, mayReadQuery } from "../sealed-query.ts";
import { select } from "../selection.ts";
import { type Question, VIEWS, type View } from "../view.ts";

const LONGEST_NAME = 60;
const MOST_PER_PERSON = 50;

const details = z.object({ name: z.string(), query: z.string(), timeZone: z.string() });

/** A query that is kept in the ledger. It is not pinned: each reader gets today's rows, within their own access. */
export interface SavedView extends z.infer<typeof details> {
  /** The event that saved it. */
  readonly index: number;
  readonly view: View;
  readonly owner: Named;
  readonly isOwn: boolean;
  readonly shared: boolean;
  readonly watched: boolean;
  /** For its owner, the last time that the watch found new rows. */
  readonly matched: { readonly time: string; readonly rows: number } | null;
}

export interface Kept extends z.infer<typeof details> {
  readonly saved: Event<"view.saved">;
  readonly view: View;
  readonly matched: Event<"view.matched"> | undefined;
}

/** The wanted ones of all saved views that are neither removed nor erased. */
export async function readKept(inquiry: Inquiry, isWanted: (saved: Event<"view.saved">) => boolean): Promise<Kept[]> {
  const { services, history, coverage } = inquiry;
  const index = history.standing;
  const live = index.term("type", "view.saved").without(index.term("ended", "forgotten"));
  if (live.isEmpty) return [];
  const indexes = live.and(Bitmap.range(0, coverage.size)).ascending();
  const events = ofType(await eventsAt(inquiry, indexes), "view.saved").filter(isWanted);
  const lastMatches = events.flatMap((saved) => index.measure("matched", saved.index) ?? []);
  const [openings, matches] = await Promise.all([
    services.log.content(events.map(({ index: at, body }) => ({ at, commitment: body.details }))),
    eventsAt(inquiry, lastMatches),
  ]);
  return events.flatMap((saved) => {
    const kept = details.safeParse(openings.get(saved.body.details)?.content).data;
    const view = VIEWS.find((name) => name === saved.body.view);
    const matched = ofType(matches, "view.matched").find(({ body }) => body.saved === saved.index);
    return kept && view ? { ...kept, view, saved, matched } : [];
  });
}

/** Its name and query can speak of any system that its rows can be of, so a reader needs all of those. */
const mayRead = (services: Services, reader: Reader, { actor, body }: Event<"view.saved">): boolean =>
  (body.shared || actor === reader.id) && mayReadQuery(services, reader, { ...body, author: actor });

/** The reader's own views, and those that are shared with them. By name. */
export async function listSavedViews(services: Services, reader: Reader, only?: View): Promise<SavedView[]> {
  const kept = await readKept(
    await inquire(services, reader, ""),
    (saved) => (!only || saved.body.view === only) && mayRead(services, reader, saved),
  );
  if (kept.length === 0) return [];
  const name = await loadNamer(services, []);
  return kept
    .map(({ saved: { index, actor, body }, matched, ...rest }) => ({
      ...rest,
      index,
      owner: name(actor),
      isOwn: actor === reader.id,
      shared: body.shared,
      watched: body.watched,
      matched: matched && actor === reader.id ? { time: matched.time, rows: matched.body.rows } : null,
    }))
    .sort((one, other) => one.name.localeCompare(other.name));
}

export interface Saving extends Omit<Question, "at">, Pick<Body<"view.saved">, "shared" | "watched"> {
  readonly view: View;
  readonly name: string;
}

/** Returns its event's index. */
export async function saveView(services: Services, reader: Reader, saving: Saving): Promise<number> {
  const { view, shared, watched } = saving;
  const name = saving.name.trim();
  if (name === "" || name.length > LONGEST_NAME)
    throw new Refusal("invalid", `A view's name has 1 to ${LONGEST_NAME} characters.`);
  const inquiry = await inquire(services, reader, "");
  const { query, zone: timeZone, conditions } = await select(inquiry, view, saving);
  const own = await readKept(inquiry, ({ actor }) => actor === reader.id);
  if (own.some((kept) => kept.view === view && kept.name === name))
    throw new Refusal("conflict", `You have a view named "${name}" already. Remove it, or choose another name.`);
  if (own.length >= MOST_PER_PERSON)
    throw new Refusal("limit", `You can keep ${MOST_PER_PERSON} views in the ledger. Remove one first.`);
  const { included = new Map(), excluded = new Map() } = conditions.get("system") ?? {};
  const named: string[] = [...included.keys(), ...excluded.keys()];
  const systems = included.size > 0 ? named : reader.systems === "all" ? reader.systems : [...reader.systems];
  const level = findQueryLevel(services, reader, query);

  const { index } = await services.gate.record((recorder) => {
    // A grant may have been revoked since the reader was made.
    createReader({ ...services, gate: recorder }, reader.id);
    if (!recorder.governance.rules.savedViews)
      throw new Refusal(
        "conflict",
        "A view that is shared, watched or filters on content can be saved once this ledger has adopted version 2 of the rules.",
      );
    const body = { view, details: recorder.commit({ name, query, timeZone }), level, systems, shared, watched };
    return recorder.append("view.saved", reader.id, body);
  });
  return index;
}

/** Its owner may remove a view, and so may an administrator who can see it, as when the owner has left. */
export async function forgetView(services: Services, reader: Reader, index: number, isAdmin = false): Promise<void> {
  const found = (await listSavedViews(services, reader)).find((saved) => saved.index === index);
  if (!found) throw new Refusal("not-found", "There is no such saved view.");
  if (!found.isOwn && !isAdmin) throw new Refusal("forbidden", "Only its owner or an administrator can remove a view.");
  await services.gate.record((recorder) => recorder.append("view.forgotten", reader.id, { saved: index }));
}
