import type { Leaf } from "./format/leaf.ts";
import { parseLeaf, selectIndexes, selectRange } from "./store/events.ts";
import type { Store } from "./store/store.ts";
import type { Tree } from "./store/tree.ts";

/** Small enough that the embedded database, which shares the gate's thread, is soon done with one. */
export const PAGE_LEAVES = 1024;

export async function* readRange(store: Store, tree: Tree, from: number, to: number): AsyncGenerator<Leaf[]> {
  for (let start = from; start < to; ) {
    const end = Math.min(to, start - (start % PAGE_LEAVES) + PAGE_LEAVES);
    const rows = await selectRange(store, start, end);
    await tree.check(rows, store);
    yield rows.map(parseLeaf);
    start = end;
  }
}

export async function readAll(store: Store, tree: Tree, from: number, to: number): Promise<Leaf[]> {
  const leaves: Leaf[] = [];
  for await (const page of readRange(store, tree, from, to)) leaves.push(...page);
  return leaves;
}

export async function readIndexes(store: Store, tree: Tree, indexes: readonly number[]): Promise<Leaf[]> {
  const leaves: Leaf[] = [];
  for (let start = 0; start < indexes.length; start += PAGE_LEAVES) {
    const rows = await selectIndexes(store, indexes.slice(start, start + PAGE_LEAVES));
    await tree.check(rows, store);
    leaves.push(...rows.map(parseLeaf));
  }
  return leaves;
}
