import { keepPartitions } from "../../db/partitions.ts";
import type { Entry } from "../format/leaf.ts";
import type { Mirrored } from "../mirror/place.ts";
import { damagedMirror, mirroredLeaves, mirroredText } from "../mirror/read.ts";
import { insertEvents, parseLeaf, type StoredLeaf } from "../store/events.ts";
import { advanceHead, readHead, sameHead } from "../store/head.ts";
import { ask, type Store } from "../store/store.ts";
import { upsertTexts } from "../store/texts.ts";
import { insertNodes } from "../store/tiles.ts";
import { Tree } from "../store/tree.ts";

export interface Appending {
  /** The digests of the permanent texts that an event names. */
  textsOf(entry: Entry): readonly string[];
  onProgress?(done: number, total: number): void;
}

/** Whether the mirror goes on from the database's last event. Whether it does so soundly shows as it is read. */
export async function goesOn(mirror: Mirrored, size: number, lastHash: string | undefined): Promise<boolean> {
  if (mirror.size <= size) return false;
  if (size === 0) return true;
  for await (const [leaf] of mirroredLeaves(mirror, size - 1)) return leaf?.hash === lastHash;
  return false;
}

/**
 * Appends, byte for byte, the mirror's leaves that the database lacks. They get no vault row, and their seals say so.
 * Only inside a transaction, and for a mirror whose checkpoint's signature has been checked.
 */
export async function appendAgain(store: Store, mirror: Mirrored, { textsOf, onProgress }: Appending): Promise<void> {
  const { sql } = store;
  const head = await readHead(store);

  async function walk(take: (tree: Tree, leaves: StoredLeaf[]) => Promise<void> | undefined): Promise<void> {
    const tree = await Tree.load(store, head);
    for await (const leaves of mirroredLeaves(mirror, head.size)) {
      await take(tree, leaves);
      tree.advance(tree.growth(leaves));
    }
    if (sameHead(tree.head, mirror)) return;
    throw damagedMirror(mirror, `its events from ${head.size} on do not lead to the root that was signed`);
  }

  // The first walk only hashes, so that nothing is parsed or stored before it is known to be ours.
  await walk(() => undefined);
  await ask(keepPartitions(sql, mirror.size));
  await walk(async (tree, stored) => {
    const leaves = stored.map(parseLeaf);
    const { levels } = tree.growth(leaves);
    await ask(insertEvents(store, sql, leaves, new Set()));
    for (const [level, hashes] of levels.entries()) {
      if (level > 0) await ask(insertNodes(sql, level, tree.head.size, hashes));
    }
    for (const digest of new Set(leaves.flatMap(({ entry }) => textsOf(entry)))) {
      await ask(upsertTexts(sql, new Map([[digest, await mirroredText(mirror, digest)]])));
    }
    onProgress?.(tree.head.size + leaves.length - head.size, mirror.size - head.size);
  });
  await ask(advanceHead(store, sql, head, mirror));
}
