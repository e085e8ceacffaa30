import { rm } from "node:fs/promises";
import { join } from "node:path";
import { decodeEntryBundle } from "../format/entry-bundle.ts";
import { LedgerError } from "../format/error.ts";
import type { Entry } from "../format/leaf.ts";
import { listTiles, TILE_WIDTH, type Tile, tilePath, tileWidthAt } from "../format/tile.ts";
import type { LogReader } from "../log.ts";
import { checkpointIn, parseSaved, type SavedCheckpoint } from "../saved-checkpoint.ts";
import { Publication, readIfThere } from "./publication.ts";

export const textPath = (digest: string): string => `text/${digest}`;

export interface MirrorOptions {
  /** The digests of the permanent texts that an event names. */
  textsOf(entry: Entry): readonly string[];
  /** Also looks at the files that the folder's checkpoint covers, and mends those that are missing or changed. */
  readonly whole?: boolean;
  readonly signal?: AbortSignal | undefined;
  onProgress?(done: number, total: number): void;
}

/**
 * Brings a folder of C2SP tlog-tiles up to the log's head, with `log.vkey` and the permanent texts beside the tiles.
 * The checkpoint comes last, so a host that serves the folder never shows one whose tiles are missing.
 */
export async function updateMirror(log: LogReader, folder: string, options: MirrorOptions) {
  // Read first, so that another instance of this log cannot make it the newer of the two.
  const before = await checkpointIn(folder);
  const checkpoint = parseSaved(await log.checkpoint());
  const { size } = checkpoint;
  if (before) await requireExtended(log, before, folder);
  if (before?.size === size && !options.whole) return { size, tiles: 0 };

  const covered = before?.size ?? 0;
  const tiles = [...listTiles(size, options.whole ? 0 : covered)];
  const publication = new Publication(folder, size);

  async function place(path: string, content: Uint8Array, mayMend: boolean): Promise<void> {
    const there = await readIfThere(join(folder, path));
    if (there?.equals(content)) return publication.relyOn(path);
    if (there && !mayMend) throw otherLog(folder, `${path} of another history`);
    await publication.put(path, content);
  }

  try {
    for (const tile of tiles) {
      options.signal?.throwIfAborted();
      const path = tilePath(tile);
      const content = await log.tile(path);
      if (content === undefined) throw new RangeError(`The log signed for ${size} events, but has no ${path}.`);
      await place(path, content, tile.width <= tileWidthAt(covered, tile.level, tile.index));
      if (tile.level !== "entries") continue;
      const entries = decodeEntryBundle(content).map((leaf): Entry => JSON.parse(Buffer.from(leaf).toString()));
      const added = options.whole ? entries : entries.slice(tileWidthAt(covered, "entries", tile.index));
      for (const digest of new Set(added.flatMap(options.textsOf))) {
        await place(textPath(digest), Buffer.from(await log.text(digest)), true);
      }
      options.onProgress?.(tile.index * TILE_WIDTH + tile.width, size);
    }
    await place("log.vkey", Buffer.from(`${log.vkey}\n`), true);
    if (await publication.publish(checkpoint.note)) await prune(folder, tiles);
  } catch (error) {
    // A writer that is further on removes this one's drafts, and the folders of partial tiles.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || !(await publication.isOvertaken())) throw error;
  }
  return { size, tiles: tiles.length };
}

export async function requireExtended(log: LogReader, theirs: SavedCheckpoint, folder: string): Promise<void> {
  const { origin, size, root } = theirs;
  if (origin !== log.origin) throw otherLog(folder, `the log ${origin}`);
  if (size > log.head.size) throw otherLog(folder, `${size} events, and this log has only ${log.head.size}`);
  if ((await log.rootAt(size)) !== root) throw otherLog(folder, `another history of ${size} events`);
}

function otherLog(folder: string, what: string): LedgerError {
  return new LedgerError("refuses-to-sign", `${folder} holds ${what}. It is left as it is.`);
}

/** A partial tile need only be served until the full one exists. */
async function prune(folder: string, tiles: readonly Tile[]): Promise<void> {
  for (const tile of tiles.filter(({ width }) => width === TILE_WIDTH)) {
    await rm(join(folder, `${tilePath(tile)}.p`), { recursive: true, force: true, maxRetries: 3 });
  }
}
