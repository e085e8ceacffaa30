import { HASH_BYTES } from "../format/sha256.ts";
import { TILE_HEIGHT, TILE_WIDTH, tileWidthAt } from "../format/tile.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";

// Raw SQL throughout: one is a bulk read that joins hashes in the database, and the other is part of a commit.

/** The stored hashes of some tiles of one level, as wide as they are at `size`, and unchecked. */
export async function selectTiles(
  { sql }: Store,
  level: number,
  indexes: readonly number[],
  size: number,
): Promise<Map<number, Buffer>> {
  const end = Math.floor(size / TILE_WIDTH ** level);
  const table = level === 0 ? sql`events where` : sql`tree_nodes where level = ${level * TILE_HEIGHT} and`;
  // The limit changes no result. It keeps the planner from expecting a share of the whole table.
  const rows = await ask(sql<{ tile: string; hashes: Buffer | null }[]>`
    select tile, (
      select string_agg(hash, '' order by index) from (
        select index, hash from ${table} index >= tile * 256 and index < least(tile * 256 + 256, ${end})
        order by index limit 256
      ) hashes_of_tile
    ) as hashes
    from unnest(${indexes}::bigint[]) tile`);
  return new Map(
    rows.map(({ tile, hashes }) => {
      const index = Number(tile);
      if (hashes?.length !== tileWidthAt(size, level, index) * HASH_BYTES) throw damagedTile(level, index, size);
      return [index, hashes];
    }),
  );
}

export function damagedTile(level: number, index: number, size: number): Error {
  const leaves = TILE_WIDTH ** (level + 1);
  const [first, last] = [index * leaves, Math.min(size, (index + 1) * leaves) - 1];
  return tampered(first, `The stored hashes of events ${first} to ${last} are not those that were committed.`);
}

/** `hashes` are the new ones of a tile level above 0, in a tree that had `size` leaves. */
export function insertNodes(sql: Connection, level: number, size: number, hashes: readonly Uint8Array[]): Statement {
  return sql`
    insert into tree_nodes (level, index, hash)
    select ${level * TILE_HEIGHT}::int, ${Math.floor(size / TILE_WIDTH ** level)}::bigint + n - 1, hash
    from unnest(${hashes}::bytea[]) with ordinality as node (hash, n)`;
}
