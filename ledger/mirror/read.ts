import { join } from "node:path";
import { textDigest } from "../format/commitment.ts";
import { decodeEntryBundle } from "../format/entry-bundle.ts";
import { LedgerError } from "../format/error.ts";
import { TILE_WIDTH, tilePath, tileWidthAt } from "../format/tile.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { hashLeaf, type StoredLeaf } from "../store/events.ts";
import type { Mirrored } from "./place.ts";
import { readIfThere } from "./publication.ts";
import { textPath } from "./update.ts";

export function damagedMirror({ folder }: Mirrored, what: string): LedgerError {
  return new LedgerError(
    "tampered",
    `The mirror in ${folder} is damaged: ${what}. Give a sound copy with --mirror, or do without its events: ` +
      `--no-mirror --checkpoint ${join(folder, "checkpoint")}`,
  );
}

/** A mirror's leaves from the index `from` up to its checkpoint, a bundle at a time. Nothing is checked but their form. */
export async function* mirroredLeaves(mirror: Mirrored, from: number): AsyncGenerator<StoredLeaf[]> {
  for (let index = Math.floor(from / TILE_WIDTH); index * TILE_WIDTH < mirror.size; index += 1) {
    const width = tileWidthAt(mirror.size, "entries", index);
    const path = tilePath({ level: "entries", index, width });
    // A copy that was taken while the mirror grew may have only the full bundle.
    const full = tilePath({ level: "entries", index, width: TILE_WIDTH });
    const bundle = (await readIfThere(join(mirror.folder, path))) ?? (await readIfThere(join(mirror.folder, full)));
    const entries = bundle && entriesOf(bundle);
    if (!entries || entries.length < width)
      throw damagedMirror(mirror, `${path} is ${bundle ? "cut short" : "missing"}`);
    const leaves = entries.slice(0, width).map((entry, offset) => {
      const text = Buffer.from(entry).toString();
      return { index: index * TILE_WIDTH + offset, text, hash: hashLeaf(text) };
    });
    yield leaves.filter((leaf) => leaf.index >= from);
  }
}

function entriesOf(bundle: Uint8Array): Uint8Array[] | undefined {
  try {
    return decodeEntryBundle(bundle);
  } catch {
    return undefined;
  }
}

export async function mirroredText(mirror: Mirrored, digest: string): Promise<string> {
  const text = (await readIfThere(join(mirror.folder, textPath(digest))))?.toString();
  if (text !== undefined && textDigest(nodeSha256, text) === digest) return text;
  throw damagedMirror(mirror, `${textPath(digest)} is ${text === undefined ? "missing" : "changed"}`);
}
