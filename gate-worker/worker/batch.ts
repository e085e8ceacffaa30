import { sql } from "drizzle-orm";
import { runOfStream } from "../../flow/events/streams.ts";
import { findTrustInjection } from "../../flow/trust-injections.ts";
import { EXAMINER, type Services } from "../core/index.ts";
import { findingOfFault, isDivergence } from "./fault.ts";
import { notice, watchEvent } from "./findings/watch.ts";
import { movePosition, type Position, type PositionRow, positionToRow, type Stored } from "./position.ts";
import { readEventHomes } from "./projections/event-homes.ts";
import type { Batch, Opened, PagedBatch, Seen, Write } from "./projections/projection.ts";
import { PROJECTIONS } from "./projections/projections.ts";
import type { Openings } from "./read-content.ts";
import type { Review } from "./review.ts";

/** A commit costs much the same whatever its size. The time bounds a batch whose pages have large values. */
const MOST_PAGES = 8;
const LONGEST_BATCH_MS = 200;

const NO_OPENINGS: Openings = new Map();

export interface Prepared {
  readonly position: Position;
  /** Made at once, since the next batch goes on changing the position's `watch`. */
  readonly row: PositionRow;
  readonly writes: readonly Write[];
}

/** Takes the review one page further, with the findings' rules looking on. */
async function foldPage(services: Services, review: Review, { watch }: Position, paged: readonly PagedBatch[]) {
  const { governance } = review;
  const [folded, opened]: [Seen[], Opened[]] = [[], []];
  const faults = await review.advance(services.log.head.size, (event, family, openings) => {
    const run = family?.runs.get(runOfStream(event.stream) ?? "");
    const systems = run ? [run.opened.body.system] : [];
    const previous = folded.at(-1);
    const time = previous?.event.time === event.time ? previous.time : Date.parse(event.time);
    const injection = findTrustInjection(governance, event);
    const seen = { event, time, systems, family, run, injection, openings: run ? openings : NO_OPENINGS };
    folded.push(seen);
    opened.push({ event, openings });
    watchEvent(watch, governance, seen);
  });
  for (const fault of faults) {
    const system = folded.find(({ event }) => event.index === fault.index)?.run?.opened.body.system;
    notice(watch, [findingOfFault(fault, review.size, system)]);
  }
  for (const projection of paged) await projection.take(opened, governance);
  return { seen: await placed(services, folded), faults: faults.filter(isDivergence).length };
}

/** Gives their systems to the events outside runs. A reporter's belong to none. */
async function placed(services: Services, folded: readonly Seen[]): Promise<readonly Seen[]> {
  const isUnplaced = ({ run, event }: Seen) => !run && event.type !== "reported";
  const unplaced = folded.filter(isUnplaced).map(({ event }) => event);
  if (unplaced.length === 0) return folded;
  const placeOf = await readEventHomes(services, unplaced);
  return folded.map((seen) => (isUnplaced(seen) ? { ...seen, systems: placeOf(seen.event).systems } : seen));
}

/** Checks the events after a position, and works out their projections: one page, and more while it may go on. */
export async function nextBatch(
  services: Services,
  review: Review,
  from: Position,
  earlier: Batch["earlier"],
  mayGoOn: () => boolean,
): Promise<Prepared> {
  const { governance } = review;
  const paged = PROJECTIONS.flatMap((projection) => ("begin" in projection ? projection.begin(services) : []));
  // A commit to the embedded database holds up the gate.
  let pagesLeft = services.database.embedded ? 1 : MOST_PAGES;
  const ends = performance.now() + LONGEST_BATCH_MS;
  const seen: Seen[] = [];
  let faults = 0;
  do {
    const page = await foldPage(services, review, from, paged);
    seen.push(...page.seen);
    faults += page.faults;
  } while (--pagesLeft > 0 && performance.now() < ends && review.size < services.log.head.size && mayGoOn());

  const { size, digest: stateDigest } = review;
  const batch: Batch = { first: from.size, until: size, seen, governance, earlier };
  const writes = await Promise.all([
    ...PROJECTIONS.flatMap((projection) => ("prepare" in projection ? projection.prepare(batch, services) : [])),
    ...paged.map((projection) => projection.finish(governance)),
  ]);
  const [root, examiners] = [await services.log.rootAt(size), [...new Set([...from.examiners, EXAMINER.name])]];
  const position = { ...from, size, root, stateDigest, faults: from.faults + faults, examiners };
  return { position, row: positionToRow(services, position), writes };
}

/** Nothing, if another worker or a rebuild has moved the position in the meantime. */
export function commitBatch(
  { database }: Services,
  from: Stored,
  { position, row, writes }: Prepared,
): Promise<Stored | undefined> {
  return database.drizzle.transaction(async (transaction) => {
    // A commit that a crash loses is simply made again, so it need not wait for the disk.
    const [, isMoved] = await Promise.all([
      transaction.execute(sql`set local synchronous_commit = off`),
      movePosition(transaction, from, row),
    ]);
    if (!isMoved) return undefined;
    await Promise.all(writes.map((write) => write(transaction)));
    return { position, mac: row.mac };
  });
}
