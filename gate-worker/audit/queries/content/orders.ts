import { LRUCache } from "lru-cache";
import type { Block, Entry } from "./block.ts";

export type Compare<Value> = (one: Entry<Value>, other: Entry<Value>) => number;

const MOST_ORDERS = 6;
const MOST_ENTRIES = 1_000_000;
/** So many new entries are each put in their place. With more, all are sorted again. */
const FEW_ENTRIES = 64;

interface Order<Value> {
  /** How many of each block's entries it has. */
  readonly taken: ReadonlyMap<Block<Value>, number>;
  readonly entries: readonly Entry<Value>[];
}

function insert<Value>(sorted: Entry<Value>[], entry: Entry<Value>, compare: Compare<Value>): void {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(sorted[middle] as Entry<Value>, entry) <= 0) low = middle + 1;
    else high = middle;
  }
  sorted.splice(low, 0, entry);
}

/** The orders that were last asked for, so that the next page of a sorted list sorts nothing but the new calls. */
export class Orders<Value> {
  readonly #known = new LRUCache<string, Order<Value>>({
    max: MOST_ORDERS,
    maxSize: MOST_ENTRIES,
    sizeCalculation: ({ entries }) => entries.length + 1,
  });

  sort(name: string, blocks: readonly Block<Value>[], compare: Compare<Value>): readonly Entry<Value>[] {
    const key = `${name} ${blocks.map(({ period }) => period)}`;
    const held = this.#known.get(key);
    const known = held && blocks.every((block) => held.taken.has(block)) ? held : undefined;
    const added = ([] as Entry<Value>[]).concat(...blocks.map((block) => block.entries.slice(known?.taken.get(block))));
    if (known && added.length === 0) return known.entries;
    const isFew = added.length <= FEW_ENTRIES;
    const entries = (known?.entries ?? []).concat(isFew ? [] : added);
    if (isFew) for (const entry of added) insert(entries, entry, compare);
    else entries.sort(compare);
    this.#known.set(key, { taken: new Map(blocks.map((block) => [block, block.entries.length])), entries });
    return entries;
  }
}
