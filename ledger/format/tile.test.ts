import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { SHARED, withoutShared } from "../../e2e/shared.testing.ts";
import { openCheckpoint } from "./checkpoint.ts";
import { decodeEntryBundle, encodeEntryBundle } from "./entry-bundle.ts";
import { leafHash, merkleRoot } from "./merkle.ts";
import { portableSha256 as sha256 } from "./sha256.ts";
import { listTiles, parseTilePath, tileHashes, tilePath } from "./tile.ts";
import { parseVkey } from "./vkey.ts";

it.skipIf(withoutShared)("reads a log that Tessera wrote, at every size", () => {
  const file = (path) => readFileSync(`${SHARED}vectors/tessera-log/${path}`);
  const key = parseVkey(sha256, String(file("log.vkey")));
  for (let size = 1; size <= 15; size += 1) {
    const [bundle, tile] = [...listTiles(size)].map((each) => new Uint8Array(file(tilePath(each))));
    const entries = decodeEntryBundle(bundle);
    expect(encodeEntryBundle(entries)).toEqual(bundle);
    expect(entries.map((entry) => leafHash(sha256, entry))).toEqual(tileHashes(tile));
    const checkpoint = openCheckpoint(String(file(`checkpoint.${size}`)), [key]);
    expect(checkpoint).toEqual({ origin: key.name, size, root: merkleRoot(sha256, tileHashes(tile)) });
  }
});

it("lists the tiles of 70,000 leaves", () => {
  const tiles = [...listTiles(70_000)];
  expect(tiles.filter((tile) => tile.width === 256)).toHaveLength(273 + 273 + 1);
  expect(tiles.filter((tile) => tile.width < 256).map(tilePath)).toEqual([
    "tile/entries/273.p/112",
    "tile/0/273.p/112",
    "tile/1/001.p/17",
    "tile/2/000.p/1",
  ]);
});

it("spells a path one way", () => {
  const tile = { level: 0, index: 1_234_067, width: 5 };
  expect(tilePath(tile)).toBe("tile/0/x001/x234/067.p/5");
  expect(parseTilePath(tilePath(tile))).toEqual(tile);
  for (const path of ["0/x000/001", "00/001", "64/001", "0/1", "0/001.p/0", "0/001.p/256", "0/001.p/05", "0/../001"]) {
    expect(parseTilePath(`tile/${path}`), path).toBeUndefined();
  }
});

it("refuses a bundle that is cut short", () => {
  for (const bundle of [[0], [0, 2, 1]])
    expect(() => decodeEntryBundle(Uint8Array.from(bundle))).toThrow("ends inside");
});
