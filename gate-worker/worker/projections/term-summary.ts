import { promisify } from "node:util";
import { deflateRaw, inflateRaw } from "node:zlib";
import type { EventType } from "../../../flow/events/event.ts";
import { Bitmap } from "./bitmap.ts";
import { firstAtLeast } from "./first-at-least.ts";
import { startOfPeriod } from "./periods.ts";
import { type Segment, SegmentBuilder, type TermField } from "./segment.ts";

/** Events that are rare, and that pages need however old they are. All their terms are always in memory. */
export const STANDING_TYPES = [
  "finding.raised",
  "view.saved",
  "content.erased",
  "layout.confirmed",
  "reconciliation.kept",
  "reconciliation.settled",
] as const satisfies readonly EventType[];

/** A summary lists the values of these fields, so that a search for one of them loads only periods that have it. */
const CATALOGUED = [
  "principal",
  "actor",
  "signer",
  "needs",
  "system",
  "verdict",
  "what",
  "model",
] as const satisfies TermField[];
export type CataloguedField = (typeof CATALOGUED)[number];

/** What is known of a whole period without loading it. */
export interface TermSummary {
  /** Of its first and its last event, in milliseconds. */
  readonly firstTime: number;
  readonly lastTime: number;
  /** When the last of its requests runs out. */
  readonly lastExpiry: number;
  readonly values: readonly (readonly [field: CataloguedField, values: readonly string[]])[];
  /** For each system, the places in the list of principals of those who appear in it. */
  readonly principalsBySystem: readonly (readonly [system: string, places: readonly number[]])[];
  /** The terms of its standing events, and all that its events add to those of earlier periods. */
  readonly standing: Segment;
}

const isStandingType = (type: string) => STANDING_TYPES.some((standing) => standing === type);

function listPrincipalsBySystem({ terms }: Segment): TermSummary["principalsBySystem"] {
  const setsOf = (wanted: TermField) =>
    terms.filter(([field]) => field === wanted).map(([, value, events]) => ({ value, set: Bitmap.of(events) }));
  const principals = setsOf("principal");
  return setsOf("system").map(({ value, set }) => [
    value,
    principals.flatMap((principal, place) => (principal.set.meets(set) ? place : [])),
  ]);
}

/** Divides a whole period's terms into its summary and the rest. A standing event's own terms are in both. */
export function splitOffSummary(whole: Segment, period: number): { summary: TermSummary; rest: Segment } {
  const { terms, late, measures, times, firsts } = whole;
  const rare = terms
    .flatMap(([field, value, events]) => (field === "type" && isStandingType(value) ? events : []))
    .sort((a, b) => a - b);
  const rareSet = new Set(rare);
  const isStanding = (index: number) => index < startOfPeriod(period) || rareSet.has(index);

  const [standing, rest] = [new SegmentBuilder(), new SegmentBuilder()];
  for (const [field, value, events] of rare.length > 0 ? terms : [])
    for (const index of events) if (rareSet.has(index)) standing.term(field, value, index);
  for (const index of rare) standing.time(times[firstAtLeast(firsts, index + 1) - 1] ?? 0, index);
  for (const [field, value, subjects, causes] of late) {
    for (const [place, subject] of subjects.entries())
      (isStanding(subject) ? standing : rest).lateTerm(field, value, subject, causes[place] ?? 0);
  }
  for (const measure of measures) (isStanding(measure[1]) ? standing : rest).segment.measures.push(measure);

  const summary: TermSummary = {
    firstTime: times[0] ?? 0,
    lastTime: times.at(-1) ?? 0,
    lastExpiry: measures.reduce(
      (last, [measure, , value]) => (measure === "expires" ? Math.max(last, value) : last),
      0,
    ),
    values: CATALOGUED.map((wanted) => [wanted, terms.flatMap(([field, value]) => (field === wanted ? value : []))]),
    principalsBySystem: listPrincipalsBySystem(whole),
    standing: standing.segment,
  };
  return { summary, rest: { ...rest.segment, terms, times, firsts } };
}

export const encodeSummary = (summary: TermSummary): Promise<Buffer> => promisify(deflateRaw)(JSON.stringify(summary));

export const decodeSummary = async (data: Uint8Array): Promise<TermSummary> =>
  JSON.parse(String(await promisify(inflateRaw)(data)));
