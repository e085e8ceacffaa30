import { encodeEntryBundle } from "./format/entry-bundle.ts";
import { HASH_BYTES } from "./format/sha256.ts";
import { parseTilePath, TILE_WIDTH, tileWidthAt } from "./format/tile.ts";
import { selectRange } from "./store/events.ts";
import type { Store } from "./store/store.ts";
import type { Tree } from "./store/tree.ts";

/** Serves every width up to the present one, so that each earlier checkpoint still finds its partial tiles. */
export async function readTile(store: Store, tree: Tree, path: string): Promise<Uint8Array | undefined> {
  const tile = parseTilePath(path);
  if (tile === undefined || tile.width > tileWidthAt(tree.head.size, tile.level, tile.index)) return undefined;
  const { level, index, width } = tile;
  if (level !== "entries") {
    const hashes = (await tree.tiles(level, [index])).get(index);
    return hashes && Buffer.from(hashes.subarray(0, width * HASH_BYTES));
  }
  const rows = await selectRange(store, index * TILE_WIDTH, index * TILE_WIDTH + width);
  await tree.check(rows);
  return encodeEntryBundle(rows.map((row) => Buffer.from(row.text)));
}
