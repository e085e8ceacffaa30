import type { Event } from "../../flow/events/event.ts";
import { listCommitments } from "../../flow/replay/commitments.ts";
import { isLedgerError } from "../../ledger/format/error.ts";
import type { ContentRef, Log, LogReader, Opening, Pace, StoredContent } from "../../ledger/log.ts";
import { listContentRefs } from "../core/index.ts";
import type { Fault } from "./fault.ts";
import { firstAtLeast } from "./projections/first-at-least.ts";

export type Openings = ReadonlyMap<string, Opening>;

/** As far as it is neither erased nor altered. */
export interface PageContent {
  readonly all: Openings;
  /** What the write of this event holds. A value that was passed on is stored again, and each copy is erased by itself. */
  at(index: number): Openings;
}

export const NO_CONTENT: PageContent = { all: new Map(), at: () => NO_CONTENT.all };

/** Altered content is a fault, but must not keep the events behind it from being checked. */
export async function readContent(
  log: LogReader,
  events: readonly Event[],
  faults: Fault[] = [],
  pace?: Pace,
): Promise<Openings> {
  const [first] = events;
  if (!first) return new Map();
  try {
    return await log.content(listContentRefs(events), pace);
  } catch (error) {
    if (!isLedgerError(error, "tampered")) throw error;
    if (events.length === 1) {
      faults.push({ rule: "ledger-damaged", index: error.index ?? first.index, detail: error.message });
      return new Map();
    }
    const half = events.length >>> 1;
    const earlier = await readContent(log, events.slice(0, half), faults, pace);
    return new Map([...earlier, ...(await readContent(log, events.slice(half), faults, pace))]);
  }
}

/** Gives each event only its own copies. `log.content` answers by commitment, so those that repeat are asked for apart. */
export async function readOwnContent(log: LogReader, refs: readonly ContentRef[]): Promise<PageContent["at"]> {
  const rounds: Map<string, ContentRef>[] = [];
  for (const ref of refs) {
    const round = rounds.find((asked) => (asked.get(ref.commitment) ?? ref).at === ref.at);
    if (round) round.set(ref.commitment, ref);
    else rounds.push(new Map([[ref.commitment, ref]]));
  }
  // The copies are equal, so one of each is kept in memory.
  const [shared, own] = [new Map<string, Opening>(), new Map<number, Map<string, Opening>>()];
  for (const round of rounds) {
    const openings = await log.content([...round.values()]);
    for (const { at, commitment } of round.values()) {
      const read = openings.get(commitment);
      if (!read) continue;
      const opening = shared.get(commitment) ?? read;
      shared.set(commitment, opening);
      own.set(at, (own.get(at) ?? new Map()).set(commitment, opening));
    }
  }
  return (index) => own.get(index) ?? NO_CONTENT.all;
}

/** The log as projections read it. Altered content is absent there: the review has reported it, and must get past it. */
export function sparingAltered(log: Log): Log {
  async function content(refs: readonly ContentRef[]): Promise<Openings> {
    try {
      return await log.content(refs);
    } catch (error) {
      if (!isLedgerError(error, "tampered")) throw error;
      if (refs.length <= 1) return new Map();
      const half = refs.length >>> 1;
      return new Map([...(await content(refs.slice(0, half))), ...(await content(refs.slice(half)))]);
    }
  }
  return Object.assign(Object.create(log), { content });
}

export const writeEnd = (write: StoredContent | undefined): number => (write ? write.at + write.count : 0);

/**
 * One page of the vault, and the event at which the next begins. Leaves do not say how large their content is, so this
 * is what keeps a page of very large values from filling the memory.
 */
export async function readWrites(
  log: LogReader,
  first: number,
  until: number,
): Promise<{ writes: readonly StoredContent[]; until: number }> {
  let writes: readonly StoredContent[] = [];
  try {
    for await (const page of log.scanContent(first, until)) {
      if (writes.length > 0) return { writes, until: page[0]?.at ?? until };
      writes = page;
      if (writeEnd(page.at(-1)) >= until) break;
    }
  } catch (error) {
    // Reading it event by event names the one that is altered.
    if (!isLedgerError(error, "tampered")) throw error;
  }
  return { writes, until };
}

/** The content of these writes, and of the events outside them, such as those of a write that began earlier. */
export async function contentOfPage(
  log: LogReader,
  writes: readonly StoredContent[],
  events: readonly Event[],
  faults: Fault[],
): Promise<PageContent> {
  const starts = writes.map(({ at }) => at);
  function findWritten(index: number): Openings | undefined {
    const write = writes[firstAtLeast(starts, index + 1) - 1];
    return index < writeEnd(write) ? write?.openings : undefined;
  }
  const lacking = events.filter((event) => !findWritten(event.index) && listCommitments(event).length > 0);
  const others = await readContent(log, lacking, faults);
  const all = new Map(others);
  for (const write of writes) for (const [commitment, opening] of write.openings) all.set(commitment, opening);
  return { all, at: (index) => findWritten(index) ?? others };
}
