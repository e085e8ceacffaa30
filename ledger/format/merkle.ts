import { concatBytes } from "@noble/hashes/utils.js";
import { HASH_BYTES, type Sha256 } from "./sha256.ts";

// RFC 6962 section 2.1. Sizes may pass 32 bits, so the tree's code divides where others shift.

export function leafHash(sha256: Sha256, leaf: Uint8Array | string): Uint8Array {
  return sha256(typeof leaf === "string" ? `\0${leaf}` : concatBytes(Uint8Array.of(0), leaf));
}

const parentInput = new Uint8Array(1 + 2 * HASH_BYTES).fill(1);

export function parentHash(sha256: Sha256, left: Uint8Array, right: Uint8Array): Uint8Array {
  if (left.length !== HASH_BYTES || right.length !== HASH_BYTES) throw new RangeError("A tree hash has 32 bytes.");
  parentInput.set(left, 1);
  parentInput.set(right, 1 + HASH_BYTES);
  return sha256(parentInput);
}

/** The root over the hashes of consecutive leaves, or of consecutive full subtrees of one height. */
export function merkleRoot(sha256: Sha256, hashes: readonly Uint8Array[], from = 0, to = hashes.length): Uint8Array {
  if (to - from <= 1) return (from < to ? hashes[from] : undefined) ?? sha256("");
  const middle = from + splitPoint(to - from);
  return parentHash(sha256, merkleRoot(sha256, hashes, from, middle), merkleRoot(sha256, hashes, middle, to));
}

/** The greatest power of two below `size`: how many leaves the left subtree has. */
export function splitPoint(size: number): number {
  let split = 1;
  while (split * 2 < size) split *= 2;
  return split;
}

export function sameHash(one: Uint8Array, other: Uint8Array): boolean {
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}
