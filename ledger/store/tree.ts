import { LRUCache } from "lru-cache";
import { CompactRange, type NodeId, nodesCovering, rootOfCover } from "../format/compact-range.ts";
import { merkleRoot, sameHash } from "../format/merkle.ts";
import type { Span } from "../format/proof.ts";
import { HASH_BYTES } from "../format/sha256.ts";
import { TILE_HEIGHT, TILE_WIDTH, tileHashes, tileWidthAt } from "../format/tile.ts";
import type { Head } from "../log.ts";
import { nodeSha256 } from "../node-sha256.ts";
import type { StoredLeaf } from "./events.ts";
import { type Store, tampered } from "./store.ts";
import { damagedTile, selectTiles } from "./tiles.ts";

const TILE_BYTES = TILE_WIDTH * HASH_BYTES;
/** 8 MiB, which holds the leaf hashes of a quarter of a million events. */
const CACHED_TILES = 1024;
const NO_HASHES = Buffer.alloc(0);

/** What some more leaves would add to a tree. */
export interface Growth {
  readonly head: Head;
  readonly range: CompactRange;
  /** The new hashes of each tile level. */
  readonly levels: readonly (readonly Uint8Array[])[];
}

export function grow(from: CompactRange, leaves: readonly { readonly hash: string }[]): Growth {
  const range = from.copy();
  const hashes = tileHashes(Buffer.from(leaves.map((leaf) => leaf.hash).join(""), "hex"));
  const levels = [hashes];
  const keep = (level: number, _index: number, hash: Uint8Array) => {
    if (level % TILE_HEIGHT !== 0) return;
    levels[level / TILE_HEIGHT] ??= [];
    levels[level / TILE_HEIGHT]?.push(hash);
  };
  for (const hash of hashes) range.append(hash, keep);
  return { range, levels, head: headOf(range) };
}

/**
 * The committed tree. Its right edge, the unfinished tile of each level, is checked against the head once and then kept
 * in memory. Any other tile is checked against its one hash in the tile above, so a check costs a read for each level.
 */
export class Tree {
  readonly #store: Store;
  readonly #edge: Buffer[];
  readonly #full = new LRUCache<string, Buffer>({ max: CACHED_TILES });
  #range: CompactRange;
  #head: Head;

  static async load(store: Store, head: Head): Promise<Tree> {
    const edge: Buffer[] = [];
    for (let level = 0; TILE_WIDTH ** level <= head.size; level += 1) {
      const index = edgeIndex(head.size, level);
      const isEmpty = tileWidthAt(head.size, level, index) === 0;
      edge.push(isEmpty ? NO_HASHES : ((await selectTiles(store, level, [index], head.size)).get(index) ?? NO_HASHES));
    }
    const cover = nodesCovering(0, head.size).map((node) => nodeIn(edge[tileOf(node).level] ?? NO_HASHES, node));
    const tree = new Tree(store, edge, new CompactRange(nodeSha256, head.size, cover));
    if (tree.head.root !== head.root) throw tampered(undefined, "The stored tree does not lead to the log's root.");
    return tree;
  }

  private constructor(store: Store, edge: Buffer[], range: CompactRange) {
    this.#store = store;
    this.#edge = edge;
    this.#range = range;
    this.#head = headOf(range);
  }

  get head(): Head {
    return this.#head;
  }

  growth(leaves: readonly { readonly hash: string }[]): Growth {
    return grow(this.#range, leaves);
  }

  /** Takes a growth of this very tree, once it is known to be committed. */
  advance({ head, range, levels }: Growth): void {
    for (const [level, added] of levels.entries()) {
      let hashes = Buffer.concat([this.#edge[level] ?? NO_HASHES, ...added]);
      for (let index = edgeIndex(this.#head.size, level); hashes.length >= TILE_BYTES; index += 1) {
        this.#full.set(`${level}/${index}`, Buffer.from(hashes.subarray(0, TILE_BYTES)));
        hashes = hashes.subarray(TILE_BYTES);
      }
      this.#edge[level] = hashes;
    }
    this.#range = range;
    this.#head = head;
  }

  /** Refuses any leaf that is not the tree's leaf at its index. */
  async check(leaves: readonly StoredLeaf[], store = this.#store): Promise<void> {
    const within = leaves.filter(({ index }) => index >= 0 && index < this.#head.size);
    const tiles = await this.tiles(0, new Set(within.map(({ index }) => Math.floor(index / TILE_WIDTH))), store);
    for (const { index, hash } of leaves) {
      const start = (index % TILE_WIDTH) * HASH_BYTES;
      if (tiles.get(Math.floor(index / TILE_WIDTH))?.toString("hex", start, start + HASH_BYTES) !== hash) {
        throw tampered(index, `Event ${index} is not the one that was committed.`);
      }
    }
  }

  /** The root of each span, which is a subtree of this tree or of an earlier one. */
  async rootsOf(spans: readonly Span[]): Promise<Uint8Array[]> {
    const roots: Uint8Array[] = [];
    for (const { from, to } of spans) {
      const cover: Uint8Array[] = [];
      for (const node of nodesCovering(from, to)) {
        const { level, index } = tileOf(node);
        cover.push(nodeIn((await this.tiles(level, [index])).get(index) ?? NO_HASHES, node));
      }
      roots.push(Buffer.from(rootOfCover(nodeSha256, cover)));
    }
    return roots;
  }

  async rootAt(size: number): Promise<string> {
    if (size === this.#head.size) return this.#head.root;
    return Buffer.concat(await this.rootsOf([{ from: 0, to: size }])).toString("base64");
  }

  /** Checked tiles of one level, which the tree must reach. They are shared: do not change them. */
  async tiles(level: number, indexes: Iterable<number>, store = this.#store): Promise<Map<number, Buffer>> {
    const { size } = this.#head;
    const tiles = new Map<number, Buffer>();
    const unknown: number[] = [];
    for (const index of indexes) {
      const tile = index === edgeIndex(size, level) ? this.#edge[level] : this.#full.get(`${level}/${index}`);
      if (tile === undefined) unknown.push(index);
      else tiles.set(index, tile);
    }
    if (unknown.length === 0) return tiles;
    const [stored, parents] = await Promise.all([
      selectTiles(store, level, unknown, size),
      this.tiles(level + 1, new Set(unknown.map((index) => Math.floor(index / TILE_WIDTH)))),
    ]);
    for (const [index, tile] of stored) {
      const parent = parents.get(Math.floor(index / TILE_WIDTH)) ?? NO_HASHES;
      const expected = nodeIn(parent, { level: (level + 1) * TILE_HEIGHT, index });
      if (!sameHash(merkleRoot(nodeSha256, tileHashes(tile)), expected)) throw damagedTile(level, index, size);
      this.#full.set(`${level}/${index}`, tile);
      tiles.set(index, tile);
    }
    return tiles;
  }
}

function headOf(range: CompactRange): Head {
  return { size: range.size, root: Buffer.from(range.root()).toString("base64") };
}

function edgeIndex(size: number, level: number): number {
  return Math.floor(size / TILE_WIDTH ** (level + 1));
}

/** The tile whose hashes a node is computed from. */
function tileOf({ level, index }: NodeId): { level: number; index: number } {
  return {
    level: Math.floor(level / TILE_HEIGHT),
    index: Math.floor((index * 2 ** (level % TILE_HEIGHT)) / TILE_WIDTH),
  };
}

function nodeIn(tile: Buffer, { level, index }: NodeId): Uint8Array {
  const width = 2 ** (level % TILE_HEIGHT);
  const start = (index * width) % TILE_WIDTH;
  return merkleRoot(nodeSha256, tileHashes(tile.subarray(start * HASH_BYTES, (start + width) * HASH_BYTES)));
}
