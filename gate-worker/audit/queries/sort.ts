import { Refusal } from "../../../flow/refusal.ts";
import { Bitmap } from "../../worker/index.ts";
import type { Inquiry } from "./inquiry.ts";
import type { View } from "./view.ts";
import { VIEW_DEFINITIONS } from "./view-definitions.ts";

/** The log's own order, under both its names. */
const BY_INDEX = ["time", "index"];

export const listSortKeys = (view: View): string[] => [...BY_INDEX, ...VIEW_DEFINITIONS[view].sortable];

/** All the rows of a selection, in an order. A place counts from 0. */
export interface Sorted {
  /** How many rows come before this event, which need not be a row itself. */
  countAhead(index: number): number;
  slice(start: number, end: number): number[];
}

const alphabet = new Intl.Collator("en", { numeric: true });

/** Rows with the same value come newest first, and rows with none come last. */
export function sortRows(inquiry: Inquiry, view: View, rows: Bitmap, sort = "-time"): Sorted {
  const key = sort.replace(/^-/, "");
  const keys = listSortKeys(view);
  if (!keys.includes(key)) throw new Refusal("invalid", `This list can be sorted by ${keys.join(", ")}.`);
  const direction = sort === key ? 1 : -1;
  const isOldestFirst = BY_INDEX.includes(sort);

  const groups = [...(VIEW_DEFINITIONS[view].fields.get(key)?.sets(inquiry) ?? [])]
    .sort(([one], [other]) => direction * alphabet.compare(one, other))
    .map(([, events]) => events);
  const rest = groups.length > 0 ? rows.without(Bitmap.union(groups)) : rows;
  const parts = [...groups.map((events) => rows.and(events)), rest];

  return {
    countAhead(index) {
      let ahead = 0;
      for (const [place, part] of parts.entries()) {
        if (groups[place]?.has(index) === false) ahead += part.count();
        else return ahead + (isOldestFirst ? part.count(0, index) : part.count(index + 1));
      }
      return ahead;
    },
    slice(start, end) {
      let passed = 0;
      return parts.flatMap((part) => {
        const size = part.count();
        const [from, until] = [Math.max(start - passed, 0), Math.min(end - passed, size)];
        passed += size;
        if (from >= until) return [];
        const [lowest = 0] = part.pick([isOldestFirst ? from : size - until]);
        const indexes = part.ascending(lowest, until - from);
        return isOldestFirst ? indexes : indexes.reverse();
      });
    },
  };
}
