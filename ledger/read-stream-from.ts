import type { Follower } from "./follower.ts";
import type { Leaf } from "./format/leaf.ts";
import { parseLeaf, selectStream } from "./store/events.ts";
import { tampered } from "./store/store.ts";

/** Its callers mostly want one of the first few leaves. */
const PAGE = 64;

/** A pinned stream's leaves from the index `from` on, oldest first. The cost of starting is that of a binary search. */
export async function* readStreamFrom(
  { store, tree, streams }: Follower,
  name: string,
  from: number,
): AsyncGenerator<Leaf[]> {
  const newest = streams.pinned.get(name);
  if (newest === undefined || newest.index < from) return;
  const selectUpTo = (seq: number, limit: number) =>
    selectStream(store, name, { index: newest.index + 1, seq: seq + 1 }, limit);
  const broken = (index?: number) => tampered(index, `Events of the stream ${name} are missing or have been changed.`);

  /** Proves the last leaf, and follows the `prev` hashes back from it. */
  async function readPage(first: number, last: number): Promise<Leaf[]> {
    const rows = await selectUpTo(last, last - first + 1);
    if (rows.length !== last - first + 1) throw broken();
    await tree.check(rows.slice(0, 1));
    const leaves: Leaf[] = [];
    for (const row of rows) {
      if (leaves.length > 0 && row.hash !== leaves.at(-1)?.entry.prev) throw broken(row.index);
      const leaf = parseLeaf(row);
      if (leaf.entry.stream !== name || leaf.entry.seq !== last - leaves.length) throw broken(row.index);
      leaves.push(leaf);
    }
    return leaves.reverse();
  }

  let [low, high] = [0, newest.seq];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const [row] = await selectUpTo(middle, 1);
    if (row !== undefined && row.index >= from) high = middle;
    else low = middle + 1;
  }
  // The search trusted the table. The leaf before the first shows that it passed over none.
  const start = Math.max(0, low - 1);
  for (let first = start; first <= newest.seq; first += PAGE) {
    const leaves = await readPage(first, Math.min(first + PAGE - 1, newest.seq));
    const wanted = leaves.filter(({ entry }) => entry.index >= from);
    if (first === start && low > 0 && wanted.length === leaves.length) throw broken(leaves[0]?.entry.index);
    if (wanted.length > 0) yield wanted;
  }
}
