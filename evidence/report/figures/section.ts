import type { Event } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";

/** What a report is about. */
export interface ReportScope {
  readonly system: string;
  readonly from: string | null;
  /** The first instant after the period. */
  readonly until: string | null;
  readonly timeZone: string;
}

export interface Heard {
  readonly event: Event;
  readonly governance: Governance;
  /** Otherwise it is from before the period, and only sets the scene. */
  readonly inPeriod: boolean;
  /** It names the report's system, or is part of one of its runs. */
  readonly isOwn: boolean;
}

/** From its first instant up to, and not including, `until`. */
export interface Span {
  readonly from: string;
  readonly until: string;
}

/** One part of the figures. It keeps totals and what people did, and nothing for each event or each closed run. */
export interface Section<Figures> {
  hear(heard: Heard): void;
  /** `covered` is the part of the period for which the system was registered and the log has been written. */
  figures(covered: Span): Figures;
}

/** How many there were, and the first few by number. */
export interface Tally {
  count: number;
  readonly events: number[];
}

const EXAMPLES = 5;

export const emptyTally = (): Tally => ({ count: 0, events: [] });

export function addTo(tally: Tally, { index }: Pick<Event, "index">): void {
  tally.count += 1;
  if (tally.events.length < EXAMPLES) tally.events.push(index);
}

export function getOrInsert<Key, Value>(map: Map<Key, Value>, key: Key, initial: () => Value): Value {
  const value = map.get(key) ?? initial();
  map.set(key, value);
  return value;
}

export const spanMilliseconds = ({ from, until }: Span): number => Date.parse(until) - Date.parse(from);

export const sumBy = <Row>(rows: readonly Row[], amount: (row: Row) => number): number =>
  rows.reduce((sum, row) => sum + amount(row), 0);

/** Times in UTC with milliseconds sort as text. */
export const earlier = (...times: [string, ...string[]]): string => times.toSorted()[0] ?? times[0];
export const later = (...times: [string, ...string[]]): string => times.toSorted().at(-1) ?? times[0];

/** The part of each span that lies inside `covered`. */
export function within<Row extends Span>(covered: Span, spans: readonly Row[]): Row[] {
  return spans
    .map((span) => ({
      ...span,
      from: later(span.from, covered.from),
      until: earlier(span.until, covered.until),
    }))
    .filter(({ from, until }) => from < until);
}
