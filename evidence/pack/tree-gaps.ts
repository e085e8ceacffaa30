import { LRUCache } from "lru-cache";
import { toBase64 } from "../../ledger/format/base64.ts";
import { type NodeId, nodesCovering } from "../../ledger/format/compact-range.ts";
import { LedgerError } from "../../ledger/format/error.ts";
import { merkleRoot } from "../../ledger/format/merkle.ts";
import type { Span } from "../../ledger/format/proof.ts";
import { TILE_HEIGHT, TILE_WIDTH, tileHashes, tilePath, tileWidthAt } from "../../ledger/format/tile.ts";
import type { LogReader } from "../../ledger/log.ts";
import { nodeSha256 } from "../../ledger/node-sha256.ts";
import type { Plan } from "./plan.ts";

/**
 * The lines of `tree.txt`: the subtrees that stand for the leaves that a pack leaves out. None reaches across a size
 * in `stops`, so a verifier that goes from left to right passes through each of those earlier trees.
 */
export async function* treeGaps(log: LogReader, plan: Plan, size: number, stops: Iterable<number>) {
  const hashOf = nodeReader(log, size);
  const pending = [...new Set(stops)].sort((one, other) => other - one);
  for (const gap of gapsOf(plan, size)) {
    for (let from = gap.from; from < gap.to; ) {
      while ((pending.at(-1) ?? gap.to) <= from) pending.pop();
      const to = Math.min(pending.at(-1) ?? gap.to, gap.to);
      let lines = "";
      for (const node of nodesCovering(from, to)) {
        lines += `${node.level} ${node.index} ${toBase64(await hashOf(node))}\n`;
      }
      yield lines;
      from = to;
    }
  }
}

function* gapsOf({ scattered, span }: Plan, size: number): Generator<Span> {
  let from = 0;
  for (const index of scattered) {
    yield { from, to: index };
    from = index + 1;
  }
  yield { from, to: span.from };
  yield { from: span.to, to: size };
}

function nodeReader(log: LogReader, size: number): (node: NodeId) => Promise<Uint8Array> {
  const tiles = new LRUCache<string, Uint8Array[]>({ max: 16 });
  return async (node) => {
    const level = Math.floor(node.level / TILE_HEIGHT);
    const count = 2 ** (node.level % TILE_HEIGHT);
    const index = Math.floor((node.index * count) / TILE_WIDTH);
    const path = tilePath({ level, index, width: tileWidthAt(size, level, index) });
    let hashes = tiles.get(path);
    if (!hashes) {
      const tile = await log.tile(path);
      if (!tile) throw new LedgerError("not-found", `The log has no ${path}.`);
      hashes = tileHashes(tile);
      tiles.set(path, hashes);
    }
    const first = (node.index * count) % TILE_WIDTH;
    return merkleRoot(nodeSha256, hashes, first, first + count);
  };
}
