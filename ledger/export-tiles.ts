import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parseCheckpoint } from "./format/checkpoint.ts";
import { parseNote } from "./format/note.ts";
import { TILE_WIDTH, tilePath, tilesOf } from "./format/tile.ts";
import type { LogReader } from "./log.ts";

/**
 * Writes the log as the static files of C2SP tlog-tiles, with `log.vkey` beside them. The checkpoint comes last, so a
 * host that serves the folder never shows one whose tiles are missing.
 */
export async function exportTiles(
  log: LogReader,
  folder: string,
  onProgress?: (done: number, total: number) => void,
): Promise<{ readonly size: number; readonly tiles: number }> {
  async function write(path: string, content: Uint8Array | string): Promise<void> {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }

  const checkpoint = await log.checkpoint();
  const { vkey } = log;
  const { size } = parseCheckpoint(parseNote(checkpoint).text);
  let tiles = 0;
  for (const tile of tilesOf(size)) {
    const path = tilePath(tile);
    const content = await log.tile(path);
    if (content === undefined) throw new RangeError(`The log signed for ${size} events, but has no ${path}.`);
    await write(path, content);
    tiles += 1;
    if (tile.level === "entries") onProgress?.(tile.index * TILE_WIDTH + tile.width, size);
  }
  await write("log.vkey", `${vkey}\n`);
  await write("checkpoint", checkpoint);
  return { size, tiles };
}
