import { Refusal } from "../../../flow/refusal.ts";
import { Bitmap } from "../../worker/index.ts";
import type { Selection } from "./selection.ts";
import type { View } from "./view.ts";
import { VIEW_DEFINITIONS } from "./view-definitions.ts";

/** The log's own order, under both its names. */
const BY_INDEX = ["time", "index"];

export function listSortKeys(view: View): string[] {
  const { sortable, content = new Map() } = VIEW_DEFINITIONS[view];
  return [...BY_INDEX, ...sortable, ...content.keys()];
}

/** All the rows of a selection, in an order. A place counts from 0. */
export interface Sorted {
  /** How many rows come before this event, which need not be a row itself. */
  countAhead(index: number): number;
  slice(start: number, end: number): number[];
}

const alphabet = new Intl.Collator("en", { numeric: true });

/** These rows in their order, and then the others, newest first. */
function listedFirst(listed: Iterable<number>, rows: Bitmap): Sorted {
  return {
    countAhead(index) {
      let [place, older] = [0, 0];
      for (const other of listed) {
        if (other === index) return place;
        place++;
        if (other < index) older++;
      }
      return rows.count(index + 1) + older;
    },
    slice(start, end) {
      const first: number[] = [];
      for (const index of listed) if (first.push(index) >= end) return first.slice(start, end);
      const more = rows.without(Bitmap.of(first)).descending(undefined, end - first.length);
      return [...first.slice(start), ...more.slice(Math.max(start - first.length, 0))];
    },
  };
}

/** Rows with the same value come newest first. Rows with none, or whose value is hidden or erased, come last. */
export async function sortRows({ scope, view }: Selection, rows: Bitmap, sort = "-time"): Promise<Sorted> {
  const key = sort.replace(/^-/, "");
  const keys = listSortKeys(view);
  if (!keys.includes(key)) throw new Refusal("invalid", `This list can be sorted by ${keys.join(", ")}.`);
  const direction = sort === key ? 1 : -1;
  const content = VIEW_DEFINITIONS[view].content?.get(key);
  if (content) return listedFirst(await content.order(scope, rows, direction), rows);
  const isOldestFirst = BY_INDEX.includes(sort);

  const groups = [...(VIEW_DEFINITIONS[view].fields.get(key)?.sets(scope) ?? [])]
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
