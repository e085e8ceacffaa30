import { and, between, eq } from "drizzle-orm";
import { query } from "../../db/query.ts";
import { treeNodes } from "../../db/schema/ledger.ts";
import { sameHash } from "../format/merkle.ts";
import { TILE_HEIGHT, TILE_WIDTH } from "../format/tile.ts";
import { ask, type Store } from "../store/store.ts";
import type { Growth } from "../store/tree.ts";
import { type Damage, damage } from "./damage.ts";

/** Compares the stored tree nodes with those that some good events add to a tree of `size`. */
export async function checkNodes({ sql }: Store, size: number, growth: Growth): Promise<Damage | undefined> {
  for (const [level, hashes] of growth.levels.entries()) {
    if (level === 0) continue;
    const width = TILE_WIDTH ** level;
    const first = Math.floor(size / width);
    const within = and(
      eq(treeNodes.level, level * TILE_HEIGHT),
      between(treeNodes.index, first, first + hashes.length - 1),
    );
    const stored = await ask(query(sql).select().from(treeNodes).where(within).orderBy(treeNodes.index));
    const bad = hashes.findIndex((hash, at) => {
      const node = stored[at];
      return node === undefined || node.index !== first + at || !sameHash(node.hash, hash);
    });
    if (bad < 0) continue;
    const index = (first + bad) * width;
    return damage("tree", index, `The stored hash over events ${index} to ${index + width - 1} was edited or removed.`);
  }
  return undefined;
}
