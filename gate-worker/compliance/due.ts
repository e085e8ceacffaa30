import { findPeriod } from "../../evidence/pack/plan.ts";
import { sumBy } from "../../evidence/report/figures/section.ts";
import type { Body } from "../../flow/events/event.ts";
import { complianceView, holdsInForce } from "../../flow/governance/compliance.ts";
import { isBeforeRecovery } from "../../flow/governance/recovery.ts";
import { isLedgerError } from "../../ledger/format/error.ts";
import type { LogReader, StoredContent } from "../../ledger/log.ts";
import type { Recorder, Services } from "../core/index.ts";
import { readTermHistory } from "../worker/index.ts";
import type { Item, Items } from "./erasure/items.ts";
import { findKind } from "./erasure/kinds.ts";
import { pacedLog } from "./paced-log.ts";
import { joinRanges } from "./ranges.ts";

type Applied = Body<"retention.applied">;

export type Left = NonNullable<Applied["left"]>[number];

/** With the row of the vault that it is in: the first event of its write, and about how much all its content weighs. */
export type Stored = Item & { readonly row: number; readonly rowBytes: number };

/** Ranges that are closer than this are read as one. */
const NEAR = 64;
/** A purge reads so few events at a time, because the gate may share its thread. */
const EVENTS_A_STEP = 64;
/** For each hold, and for all of them together. */
const RANGES_IN_LEAF = { each: 32, all: 900 };
export const RANGES_IN_TEXT = 4096;

/** A file or a setting starts to age only when it is replaced, and a report when it is made. */
export const isDue = (item: Item, before: string): boolean => item.to < before && item.inForce === undefined;

/** At most so many ranges for each hold, which together cover all those given. */
export function condense(left: readonly Left[], most: number): Left[] {
  return [...new Set(left.map(({ hold }) => hold))].flatMap((hold) => {
    const own = left.filter((range) => range.hold === hold);
    // What no hold keeps is read again every day, so its ranges stay narrow.
    let ranges = joinRanges(own, hold === undefined ? 0 : NEAR);
    for (let gap = NEAR; ranges.length > most; gap *= 2) ranges = joinRanges(ranges, gap);
    return ranges;
  });
}

/** The few ranges of a leaf can span most of the log, so a text keeps the exact ones. */
export function recordLeft({ governance, keep }: Recorder, all: readonly Left[]): Pick<Applied, "left" | "exact"> {
  const share = Math.floor(RANGES_IN_LEAF.all / new Set(all.map(({ hold }) => hold)).size);
  const exact = condense(all, RANGES_IN_TEXT);
  const left = condense(exact, Math.max(1, Math.min(share, RANGES_IN_LEAF.each)));
  return left.length < exact.length && governance.rules.routineStream
    ? { left, exact: keep(JSON.stringify(exact)) }
    : { left };
}

async function readLeft(log: LogReader, { left, exact }: Applied): Promise<Left[] | undefined> {
  try {
    return exact ? JSON.parse(await log.text(exact)) : left;
  } catch (error) {
    if (isLedgerError(error, "not-found") || isLedgerError(error, "tampered")) return left;
    throw error;
  }
}

/** Where a purge must look, and what the last one left under holds that are still in force. */
async function planScan({ gate: { governance }, log }: Services, system: string | null, through: number) {
  const last = governance.routine.purges.get(system);
  // A restore brings back what the purges since its backup had destroyed.
  if (!last || isBeforeRecovery(governance, last.index))
    return { ranges: [{ first: 0, until: through }], held: [], gain: through };
  // A purge of format 1 does not say what it left: under a hold anywhere, and in force among the governance events.
  const anywhere = [...complianceView(governance).holds.values()]
    .filter(({ placed, released }) => placed.index < last.index && (released?.index ?? Infinity) > last.body.since)
    .map(({ placed }): Left => ({ first: 0, until: last.body.through, hold: placed.index }));
  const left = (await readLeft(log, last.body)) ?? anywhere;
  const inForce = new Set<number | undefined>(holdsInForce(governance).map(({ index }) => index));
  const from = Math.min(last.body.through, through);
  const governing = last.body.left ? [] : governance.events.filter(({ index }) => index < from);
  const freed = left.filter(({ hold }) => !inForce.has(hold));
  const ranges = [
    ...freed,
    ...governing.map(({ index }) => ({ first: index, until: index + 1 })),
    { first: from, until: through },
  ];
  const released = freed.filter(({ hold }) => hold !== undefined);
  return {
    ranges: joinRanges(ranges, 0),
    held: left.filter(({ hold }) => inForce.has(hold)),
    gain: through - from + sumBy(released, ({ first, until }) => until - first),
  };
}

const weigh = ({ openings }: StoredContent) =>
  sumBy(
    [...openings.values()],
    ({ content }) => (typeof content === "string" ? content : JSON.stringify(content)).length,
  );

/** A watch must not end unnoticed, so a saved view is purged only once it was removed or replaced. */
async function spareViewsInUse(services: Services, found: Stored[]): Promise<Stored[]> {
  if (!found.some(({ type }) => type === "view.saved")) return found;
  // A removal that the worker has yet to read is met by the next purge.
  const removed = (await readTermHistory(services)).standing.term("ended", "forgotten");
  return found.map((item) =>
    item.type === "view.saved" && !removed.has(item.at) ? { ...item, inForce: item.at } : item,
  );
}

/**
 * A system's content from before an instant that earlier purges have not dealt with. Not all of it need be due.
 * `gain` is how many events the next purge need not read if this one is recorded.
 */
export async function scanOld(
  services: Services,
  items: Items,
  system: string | null,
  before: string,
  signal?: AbortSignal,
) {
  const { log } = services;
  const { end: through } = await findPeriod(log, log.head.size, { from: null, until: before });
  const { ranges, held, gain } = await planScan(services, system, through);
  async function* pages(): AsyncGenerator<Stored[]> {
    for (const { first, until } of ranges) {
      for await (const rows of pacedLog(log, signal, EVENTS_A_STEP).scanContent(first, until)) {
        const inRow = new Map(
          rows.flatMap((stored) => {
            const row = { row: stored.at, rowBytes: weigh(stored) };
            return Array.from({ length: stored.count }, (_, nth) => [stored.at + nth, row]);
          }),
        );
        const found = (await items.inRows(rows))
          .filter((item) => item.system === system && !findKind(item.type)?.outlivesRetention)
          .map((item) => ({ ...item, row: item.at, rowBytes: 0, ...inRow.get(item.at) }));
        yield await spareViewsInUse(services, found);
      }
    }
  }
  return { through, held, gain, pages: pages() };
}
