import type { Follower } from "./follower.ts";
import type { Leaf } from "./format/leaf.ts";
import type { Pace } from "./log.ts";
import { PAGE_LEAVES } from "./read-leaves.ts";
import { parseLeaf, type StoredLeaf, selectStream } from "./store/events.ts";
import { tampered } from "./store/store.ts";
import { isStreamName } from "./store/stream-heads.ts";

const PACED_PAGE_LEAVES = 128;

/** Finds the stream's newest leaf below `before`, proves that one, and follows the `prev` hashes back from it. */
export async function readStream(
  { store, tree, streams }: Follower,
  name: string,
  limit = Number.POSITIVE_INFINITY,
  before = Number.POSITIVE_INFINITY,
  pace?: Pace,
): Promise<Leaf[]> {
  if (!isStreamName(name) || limit < 1) return [];
  const { size } = tree.head;
  const state = streams.get(name);
  const known = typeof state === "object" && state.index < before ? state : undefined;
  const mustHaveEnded = typeof state !== "object" && before >= size && streams.rules.pins(name);
  const broken = (index?: number) => tampered(index, `Events of the stream ${name} are missing or have been changed.`);

  const page = pace ? PACED_PAGE_LEAVES : PAGE_LEAVES;
  const leaves: Leaf[] = [];
  let expected: string | null | undefined = known?.hash;
  while (expected !== null && leaves.length < limit) {
    const below = { index: Math.min(size, before), seq: leaves.at(-1)?.entry.seq ?? Number.MAX_SAFE_INTEGER };
    const rows: StoredLeaf[] = await selectStream(store, name, below, Math.min(page, limit - leaves.length));
    if (rows.length === 0) {
      if (expected === undefined && !(state === "ended" && mustHaveEnded)) return [];
      throw broken(leaves.at(-1)?.entry.index ?? known?.index);
    }
    if (expected === undefined) await tree.check(rows.slice(0, 1));
    for (const row of rows) {
      if (expected !== undefined && row.hash !== expected) throw broken(row.index);
      const leaf = parseLeaf(row);
      if (leaf.entry.stream !== name || leaf.entry.index !== row.index) throw broken(row.index);
      if (leaves.length === 0 && mustHaveEnded && !streams.rules.ends(leaf.entry)) throw broken(row.index);
      leaves.push(leaf);
      expected = leaf.entry.prev;
    }
    await pace?.(rows.reduce((bytes, { text }) => bytes + text.length, 0));
  }
  return leaves.reverse();
}
