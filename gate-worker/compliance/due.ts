import { findPeriod } from "../../evidence/pack/plan.ts";
import type { Body } from "../../flow/events/event.ts";
import { complianceView, holdsInForce } from "../../flow/governance/compliance.ts";
import { isBeforeRecovery } from "../../flow/governance/recovery.ts";
import type { Governance } from "../../flow/governance/state.ts";
import type { Services } from "../core/index.ts";
import { liveIndex } from "../worker/index.ts";
import type { Item, Items } from "./erasure/items.ts";
import { findKind } from "./erasure/kinds.ts";
import { pacedLog } from "./paced-log.ts";

export type Left = NonNullable<Body<"retention.applied">["left"]>[number];

/** With the index of the first event of its write, from which a scan finds it. */
export type Stored = Item & { readonly row: number };

/** Ranges that are closer than this are read as one. */
const NEAR = 64;
const MOST_RANGES_A_HOLD = 32;

/** A file or a setting starts to age only when it is replaced, and a report when it is made. */
export const isDue = (item: Item, before: string): boolean => item.to < before && item.inForce === undefined;

function join(ranges: readonly Left[], gap: number): Left[] {
  const joined: Left[] = [];
  for (const range of ranges.toSorted((one, other) => one.first - other.first)) {
    const last = joined.at(-1);
    if (last && range.first <= last.until + gap) last.until = Math.max(last.until, range.until);
    else joined.push({ ...range });
  }
  return joined;
}

/** Few enough ranges for a leaf, which together cover all those given. */
export function condense(left: readonly Left[]): Left[] {
  return [...new Set(left.map(({ hold }) => hold))].flatMap((hold) => {
    const own = left.filter((range) => range.hold === hold);
    // What no hold keeps is read again every day, so its ranges stay narrow.
    let ranges = join(own, hold === undefined ? 0 : NEAR);
    for (let gap = NEAR; ranges.length > MOST_RANGES_A_HOLD; gap *= 2) ranges = join(ranges, gap);
    return ranges;
  });
}

/** Where a purge must look, and what the last one left under holds that are still in force. */
function planScan(governance: Governance, system: string | null, through: number) {
  const { holds } = complianceView(governance);
  const last = governance.routine.purges.get(system);
  // A restore brings back what the purges since its backup had destroyed.
  if (!last || isBeforeRecovery(governance, last.index)) return { ranges: [{ first: 0, until: through }], held: [] };
  // A purge of format 1 does not say what it left: under a hold anywhere, and in force among the governance events.
  const anywhere = [...holds.values()]
    .filter(({ placed, released }) => placed.index < last.index && (released?.index ?? Infinity) > last.body.since)
    .map(({ placed }): Left => ({ first: 0, until: last.body.through, hold: placed.index }));
  const left = last.body.left ?? anywhere;
  const inForce = new Set<number | undefined>(holdsInForce(governance).map(({ index }) => index));
  const from = Math.min(last.body.through, through);
  const governing = last.body.left ? [] : governance.events.filter(({ index }) => index < from);
  const ranges = [
    ...left.filter(({ hold }) => !inForce.has(hold)),
    ...governing.map(({ index }) => ({ first: index, until: index + 1 })),
    { first: from, until: through },
  ];
  return { ranges: join(ranges, 0), held: left.filter(({ hold }) => inForce.has(hold)) };
}

/** A watch must not end unnoticed, so a saved view is purged only once it was removed or replaced. */
async function spareViewsInUse(services: Services, found: Stored[]): Promise<Stored[]> {
  if (!found.some(({ type }) => type === "view.saved")) return found;
  // A removal that the worker has yet to read is met by the next purge.
  const removed = (await liveIndex(services)).index.term("ended", "forgotten");
  return found.map((item) =>
    item.type === "view.saved" && !removed.has(item.at) ? { ...item, inForce: item.at } : item,
  );
}

/** A system's content from before an instant that earlier purges have not dealt with. Not all of it need be due. */
export async function scanOld(
  services: Services,
  items: Items,
  system: string | null,
  before: string,
  signal?: AbortSignal,
) {
  const { gate, log } = services;
  const { end: through } = await findPeriod(log, log.head.size, { from: null, until: before });
  const { ranges, held } = planScan(gate.governance, system, through);
  async function* pages(): AsyncGenerator<Stored[]> {
    for (const { first, until } of ranges) {
      for await (const rows of pacedLog(log, signal).scanContent(first, until)) {
        const starts = new Map(
          rows.flatMap(({ at, count }) => Array.from({ length: count }, (_, nth) => [at + nth, at])),
        );
        const found = (await items.inRows(rows))
          .filter((item) => item.system === system && !findKind(item.type)?.outlivesRetention)
          .map((item) => ({ ...item, row: starts.get(item.at) ?? item.at }));
        yield await spareViewsInUse(services, found);
      }
    }
  }
  return { through, held, pages: pages() };
}
