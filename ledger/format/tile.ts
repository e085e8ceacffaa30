import { LedgerError } from "./error.ts";
import { HASH_BYTES } from "./sha256.ts";

// https://c2sp.org/tlog-tiles

/** A tile of level L holds the tree's nodes of level `L * TILE_HEIGHT`. */
export const TILE_HEIGHT = 8;
export const TILE_WIDTH = 2 ** TILE_HEIGHT;
const MAX_LEVEL = 63;

export interface Tile {
  readonly level: number | "entries";
  readonly index: number;
  /** From 1 to `TILE_WIDTH`, which is a full tile. */
  readonly width: number;
}

export function tilePath({ level, index, width }: Tile): string {
  const digits = String(index);
  const groups = digits.padStart(Math.ceil(digits.length / 3) * 3, "0").replace(/\d{3}(?!$)/g, "x$&/");
  return `tile/${level}/${groups}${width === TILE_WIDTH ? "" : `.p/${width}`}`;
}

/** Accepts only the spelling that `tilePath` gives. */
export function parseTilePath(path: string): Tile | undefined {
  const [, level, groups, width] =
    /^tile\/(entries|\d{1,2})\/((?:x\d{3}\/){0,4}\d{3})(?:\.p\/(\d{1,3}))?$/.exec(path) ?? [];
  if (groups === undefined) return undefined;
  const tile: Tile = {
    level: level === "entries" ? level : Number(level),
    index: Number(groups.replace(/\D/g, "")),
    width: Number(width ?? TILE_WIDTH),
  };
  const inRange = tile.width >= 1 && tile.width <= TILE_WIDTH && (tile.level === "entries" || tile.level <= MAX_LEVEL);
  return inRange && tilePath(tile) === path ? tile : undefined;
}

/** How wide the tile is in a tree of `size` leaves: 0 if the tree does not reach it. */
export function tileWidthAt(size: number, level: Tile["level"], index: number): number {
  const hashes = level === "entries" ? size : Math.floor(size / TILE_WIDTH ** level);
  return Math.max(0, Math.min(TILE_WIDTH, hashes - index * TILE_WIDTH));
}

/** The tiles and entry bundles that a tree of `size` leaves has and one of `since` lacks, the lowest level first. */
export function* listTiles(size: number, since = 0): Generator<Tile> {
  for (let level = 0; TILE_WIDTH ** level <= size; level += 1) {
    for (let index = Math.floor(since / TILE_WIDTH ** (level + 1)); tileWidthAt(size, level, index) > 0; index += 1) {
      const width = tileWidthAt(size, level, index);
      if (width === tileWidthAt(since, level, index)) continue;
      if (level === 0) yield { level: "entries", index, width };
      yield { level, index, width };
    }
  }
}

export function tileHashes(tile: Uint8Array): Uint8Array[] {
  if (tile.length % HASH_BYTES !== 0) throw new LedgerError("malformed", "A tile is a whole number of hashes.");
  return Array.from({ length: tile.length / HASH_BYTES }, (_, at) =>
    tile.subarray(at * HASH_BYTES, (at + 1) * HASH_BYTES),
  );
}
