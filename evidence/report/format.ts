import type { Event } from "../../flow/events/event.ts";
import type { TrustInjection } from "../../flow/trust-injections.ts";
import { FIGURES_1, INJECTIONS_1, TABLES_1 } from "./format-1.ts";

/** Names with spaces between them, under a key. */
type Listing = Readonly<Record<string, string>>;

/**
 * What a report holds. A released format lists it, and `verify` compares just that, so a later figure fails no
 * earlier report. The format being written lists nothing, and holds all that the code counts.
 */
export interface ReportFormat {
  readonly name: string;
  /** The newest rules that its makers knew. A report on later events would leave out what those rules brought. */
  readonly newestRules?: number;
  readonly figures?: Listing;
  readonly tables?: Listing;
  readonly injections?: Listing;
}

export const NEWEST_FORMAT: ReportFormat = { name: "flowledger-report/2" };

export const REPORT_FORMATS: readonly ReportFormat[] = [
  { name: "flowledger-report/1", newestRules: 1, figures: FIGURES_1, tables: TABLES_1, injections: INJECTIONS_1 },
  NEWEST_FORMAT,
];

export function countsInjection(
  { injections }: ReportFormat,
  { type }: Event,
  { kind, what }: TrustInjection,
): boolean {
  return !injections || (injections[type]?.split(" ").includes(`${kind}/${what}`) ?? false);
}

/** Today's figures, less those that the format does not have. */
export function selectFigures(format: ReportFormat, figures: unknown, path = "figures"): unknown {
  const members = format.figures?.[path]?.split(" ");
  if (!members || typeof figures !== "object" || figures === null) return figures;
  if (Array.isArray(figures)) return figures.map((row) => selectFigures(format, row, path));
  const held = Object.entries(figures).filter(([name]) => members.includes(name));
  return Object.fromEntries(held.map(([name, figure]) => [name, selectFigures(format, figure, `${path}.${name}`)]));
}
