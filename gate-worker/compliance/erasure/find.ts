import { getOrInsert } from "../../../evidence/report/figures/section.ts";
import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { rootRunId, runOfStream } from "../../../flow/events/streams.ts";
import { requirePolicy } from "../../../flow/governance/state.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { familyEvents } from "../../core/index.ts";
import { pacedLog } from "../paced-log.ts";
import type { ProfileTexts } from "../profile.ts";
import { joinRanges } from "../ranges.ts";
import { findCopies } from "./copies.ts";
import { derivedFrom } from "./derived.ts";
import { type DataSubject, parseDataSubject } from "./identifiers.ts";
import { type Item, Items } from "./items.ts";
import { listCopiesIn } from "./list-copies.ts";
import type { OwedItem } from "./owed.ts";
import { isProfile, type Redaction, splitProfile } from "./profile-texts.ts";
import { hashClues, lookUp } from "./word-index/look-up.ts";

/** One write must be able to erase them all. */
export const MAX_ITEMS = 100_000;

export type Target = (
  | { readonly cause: "subject"; readonly identifiers: readonly string[] }
  | { readonly cause: "run"; readonly run: string }
  | { readonly cause: "value"; readonly event: number }
) & {
  /** Leaves what was derived from the matches. Their copies are matches too. */
  readonly matchesOnly?: boolean | undefined;
};

export interface Found extends Item {
  readonly why: "match" | "derived" | "quoted";
  /** In a file of the governed tree, the lines that match, from 1. */
  readonly lines?: readonly number[] | undefined;
  /** A run's copy of a list, or what was computed from one. */
  readonly isOfList?: boolean;
  readonly redaction?: Redaction;
}

/** Orders that were taken over can bring more identifiers than one request may give. */
export const toSubject = (target: Target): DataSubject | undefined =>
  target.cause === "subject" ? parseDataSubject(target.identifiers, Infinity) : undefined;

export type Scanned = (done: number, total: number) => void;

function requireFew(found: readonly unknown[]): void {
  if (found.length <= MAX_ITEMS) return;
  throw new Refusal(
    "limit",
    `This finds more than ${MAX_ITEMS.toLocaleString("en")} items. Give narrower identifiers.`,
  );
}

/** Rows that are closer than this are read by one query. */
const NEAR = 16;

/** Every row of the vault that can hold the subject: those that the index names, and those that it does not cover. */
async function* readLikelyRows(services: Services, { clues }: DataSubject, size: number) {
  const { events, unindexed } = await lookUp(services, ({ inVault }) => hashClues(clues, inVault), size);
  const ranges = joinRanges([...events.map((first) => ({ first, until: first + 1 })), ...unindexed], NEAR);
  for (const { first, until } of ranges) yield* pacedLog(services.log).scanContent(first, until);
}

async function search(services: Services, items: Items, subject: DataSubject, scanned?: Scanned) {
  const { size } = services.log.head;
  const found: Found[] = [];
  for await (const rows of readLikelyRows(services, subject, size)) {
    const matching = rows.map((row) => ({
      ...row,
      openings: new Map([...row.openings].filter(([, { content }]) => subject.isIn(content))),
    }));
    const contents = new Map(matching.flatMap(({ openings }) => [...openings]));
    for (const item of await items.inRows(matching)) {
      const content = contents.get(item.commitment)?.content;
      if (isProfile(item.type)) {
        const redaction = splitProfile(content as ProfileTexts, subject);
        if (redaction.matching.length > 0) found.push({ ...item, why: "match", redaction });
        continue;
      }
      const text = item.path === undefined ? [] : String(content).split("\n");
      found.push({ ...item, why: "match", lines: text.flatMap((line, at) => (subject.isIn(line) ? at + 1 : [])) });
    }
    requireFew(found);
    scanned?.(rows.at(-1)?.at ?? 0, size);
  }
  return found;
}

async function matchesOf(services: Services, items: Items, target: Target, scanned?: Scanned): Promise<Found[]> {
  const { log } = services;
  if (target.cause === "subject")
    return search(services, items, parseDataSubject(target.identifiers, Infinity), scanned);
  if (
    target.cause === "value" &&
    !(Number.isInteger(target.event) && target.event >= 0 && target.event < log.head.size)
  ) {
    throw new Refusal("not-found", `There is no event ${target.event}.`);
  }
  const events =
    target.cause === "run" ? await familyEvents(log, target.run) : (await log.leaves([target.event])).map(assumeEvent);
  return (await items.inEvents(events)).map((item) => ({ ...item, why: "match" }));
}

/** By commitment, why each is wanted. */
type Seeds = Map<string, Found["why"]>;

/** Every copy of the matches in one family, and what descends from them. A run that acts for the subject is all theirs. */
async function inFamily(services: Services, items: Items, target: Target, run: string, seeds: Seeds) {
  const { log, gate, pseudonyms } = services;
  const events = await familyEvents(log, run);
  const opened = events[0] as Event<"run.opened">;
  const isTheirs =
    target.cause === "subject" && target.identifiers.some((name) => pseudonyms.person(name) === opened.body.person);
  const isList = ({ index, body }: Event<"value.attested">) =>
    body.source !== null &&
    requirePolicy(gate.governance, opened.body.system, index).sources.get(body.source)?.kind === "list";
  const derived = derivedFrom(events, new Set(seeds.keys()), isList);
  const copies = listCopiesIn(events, isList);
  return (await items.inEvents(events)).flatMap((stored): Found[] => {
    const item = { ...stored, isOfList: copies.has(stored.commitment) };
    const why = seeds.get(item.commitment);
    if (why) return [{ ...item, why }];
    return !target.matchesOnly && (isTheirs || derived.has(item.commitment)) ? [{ ...item, why: "derived" }] : [];
  });
}

const OWED_AT_ONCE = 1000;

/** All the stored content that a target stands for, with what earlier erasures of it still owe, in the log's order. */
export async function find(
  services: Services,
  target: Target,
  owed: readonly OwedItem[],
  scanned?: Scanned,
): Promise<Found[]> {
  const { log } = services;
  const items = new Items(services);
  const outsideRuns = new Map<string, Found>();
  const seedsByRun = new Map<string, Seeds>();
  const sow = (run: string, { commitment, why }: OwedItem) =>
    getOrInsert(seedsByRun, run, (): Seeds => new Map()).set(commitment, why);

  for (let from = 0; from < owed.length; from += OWED_AT_ONCE) {
    const some = owed.slice(from, from + OWED_AT_ONCE);
    for (const [nth, event] of (await log.leaves(some.map(({ at }) => at))).map(assumeEvent).entries()) {
      const [item, run] = [some[nth] as OwedItem, runOfStream(event.stream)];
      if (run !== undefined) sow(rootRunId(run), item);
      else if ((await log.content([item])).has(item.commitment))
        outsideRuns.set(`${item.at} ${item.commitment}`, {
          ...(await items.at(event, item.commitment)),
          why: item.why,
        });
    }
  }
  for (const match of await matchesOf(services, items, target, scanned)) {
    if (match.run === undefined) outsideRuns.set(`${match.at} ${match.commitment}`, match);
    else sow(match.run, match);
  }

  const found = [...outsideRuns.values()];
  for (const [run, seeds] of seedsByRun) {
    for (const item of await inFamily(services, items, target, run, seeds)) found.push(item);
    requireFew(found);
  }
  const sources = [...found, ...owed].map(({ commitment }) => commitment);
  const copies = await findCopies(services, items, sources, toSubject(target));
  return [...found, ...copies].sort((one, other) => one.at - other.at);
}
