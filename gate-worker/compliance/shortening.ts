import { getOrInsert } from "../../evidence/report/figures/section.ts";
import { findHold, holdsInForce } from "../../flow/governance/compliance.ts";
import {
  endOfWait,
  findLongest,
  isShorter,
  purgeBefore,
  retentionInEffect,
  retentionInMonths,
} from "../../flow/governance/retention.ts";
import type { Services } from "../core/index.ts";
import { currentTime } from "../core/index.ts";
import { isDue, scanOld } from "./due.ts";
import { Items } from "./erasure/items.ts";
import { findKind } from "./erasure/kinds.ts";

/** Someone waits for the count, so it stops here. */
const MOST_COUNTED = 100_000;

/** What a shorter retention period would destroy when its wait ends, beyond what the period before it would. */
export interface ShorteningPreview {
  readonly months: number;
  readonly starts: string;
  /** The content from before this instant. */
  readonly before: string;
  readonly items: number;
  readonly runs: number;
  readonly kinds: readonly { readonly what: string; readonly system: string | null; readonly items: number }[];
  /** The count stopped early, and there may be more. */
  readonly isPartial: boolean;
}

export async function previewShortening(
  services: Services,
  system: string,
  months: number,
): Promise<ShorteningPreview> {
  const { governance } = services.gate;
  const starts = endOfWait(currentTime(services));
  const others = [...governance.systems.keys()].filter((name) => name !== system);
  const longest = findLongest([months, ...others.map((name) => retentionInMonths(governance, name))]);
  const [items, holds] = [new Items(services), holdsInForce(governance)];
  const [kinds, runs] = [new Map<string, { what: string; system: string | null; items: number }>(), new Set<string>()];
  let counted = 0;

  // What belongs to no system is kept for the longest period of any, and this may have been that one.
  for (const [owner, next] of [
    [system, months],
    [null, longest],
  ] as const) {
    const present = retentionInEffect(governance, owner, currentTime(services));
    if (next === null || !isShorter(next, present)) continue;
    const before = purgeBefore(starts, next);
    const goesAnyway = present === null ? "" : purgeBefore(starts, present);
    for await (const page of (await scanOld(services, items, owner, before)).pages) {
      for (const item of page) {
        if (!isDue(item, before) || isDue(item, goesAnyway) || findHold(holds, item.belongings)) continue;
        const what = item.run
          ? "Content of runs"
          : item.path
            ? "A replaced file"
            : (findKind(item.type)?.name ?? item.type);
        getOrInsert(kinds, `${owner} ${what}`, () => ({ what, system: owner, items: 0 })).items += 1;
        if (item.run) runs.add(item.run);
        counted += 1;
      }
      if (counted >= MOST_COUNTED) break;
    }
  }
  return {
    months,
    starts,
    before: purgeBefore(starts, months),
    items: counted,
    runs: runs.size,
    kinds: [...kinds.values()].sort((one, other) => other.items - one.items),
    isPartial: counted >= MOST_COUNTED,
  };
}
