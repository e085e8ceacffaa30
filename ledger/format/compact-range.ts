import { LedgerError } from "./error.ts";
import { parentHash } from "./merkle.ts";
import type { Sha256 } from "./sha256.ts";

/** The root of the full subtree over the `2 ** level` leaves from `index * 2 ** level`. */
export interface NodeId {
  readonly level: number;
  readonly index: number;
}

/** The fewest full subtrees that cover leaves `from` up to but not including `to`, left to right. */
export function nodesCovering(from: number, to: number): NodeId[] {
  const nodes: NodeId[] = [];
  for (let start = from; start < to; ) {
    let level = 0;
    let width = 1;
    while (start % (width * 2) === 0 && start + width * 2 <= to) {
      level += 1;
      width *= 2;
    }
    nodes.push({ level, index: start / width });
    start += width;
  }
  return nodes;
}

/** The root over the hashes of `nodesCovering` a tree, or one of its subtrees. */
export function rootOfCover(sha256: Sha256, hashes: readonly Uint8Array[]): Uint8Array {
  return hashes.length === 0 ? sha256("") : hashes.reduceRight((right, left) => parentHash(sha256, left, right));
}

/** The right edge of a tree: all that is needed to append to it, in O(log n) memory. */
export class CompactRange {
  readonly #sha256: Sha256;
  readonly #hashes: Uint8Array[];
  #size: number;

  /** `hashes` are those of `nodesCovering(0, size)`. */
  constructor(sha256: Sha256, size = 0, hashes: readonly Uint8Array[] = []) {
    if (!Number.isSafeInteger(size) || size < 0 || hashes.length !== nodesCovering(0, size).length) {
      throw new LedgerError("malformed", `${hashes.length} hashes are not the right edge of ${size} leaves.`);
    }
    this.#sha256 = sha256;
    this.#size = size;
    this.#hashes = [...hashes];
  }

  get size(): number {
    return this.#size;
  }

  get hashes(): readonly Uint8Array[] {
    return this.#hashes;
  }

  /** `completed` hears of each subtree above the leaf that this leaf fills. */
  append(leafHash: Uint8Array, completed?: (level: number, index: number, hash: Uint8Array) => void): void {
    let hash = leafHash;
    for (let index = this.#size, level = 1; index % 2 === 1; level += 1) {
      hash = parentHash(this.#sha256, this.#hashes.pop() as Uint8Array, hash);
      index = (index - 1) / 2;
      completed?.(level, index, hash);
    }
    this.#hashes.push(hash);
    this.#size += 1;
  }

  root(): Uint8Array {
    return rootOfCover(this.#sha256, this.#hashes);
  }

  copy(): CompactRange {
    return new CompactRange(this.#sha256, this.#size, this.#hashes);
  }
}
