import { parentHash, sameHash, splitPoint } from "./merkle.ts";
import { HASH_BYTES, type Sha256 } from "./sha256.ts";

/** Leaves `from` up to but not including `to`. A proof is the roots of some spans, lowest first. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** RFC 6962 section 2.1.1, for `index < size`. */
export function inclusionSpans(index: number, size: number): Span[] {
  const spans: Span[] = [];
  for (let from = 0, to = size; to - from > 1; ) {
    const middle = from + splitPoint(to - from);
    if (index < middle) {
      spans.push({ from: middle, to });
      to = middle;
    } else {
      spans.push({ from, to: middle });
      from = middle;
    }
  }
  return spans.reverse();
}

/** RFC 6962 section 2.1.2, for `oldSize <= size`. From size 0 the proof is empty, as witnesses expect. */
export function consistencySpans(oldSize: number, size: number): Span[] {
  if (oldSize === 0) return [];
  const spans: Span[] = [];
  let from = 0;
  let to = size;
  while (oldSize < to) {
    const middle = from + splitPoint(to - from);
    if (oldSize <= middle) {
      spans.push({ from: middle, to });
      to = middle;
    } else {
      spans.push({ from, to: middle });
      from = middle;
    }
  }
  if (from > 0) spans.push({ from, to });
  return spans.reverse();
}

export interface Inclusion {
  readonly index: number;
  readonly size: number;
  readonly leafHash: Uint8Array;
  readonly proof: readonly Uint8Array[];
  readonly root: Uint8Array;
}

export function verifyInclusion(sha256: Sha256, { index, size, leafHash, proof, root }: Inclusion): boolean {
  if (!isCount(index) || !isCount(size) || index >= size || !areHashes([leafHash, ...proof])) return false;
  const spans = inclusionSpans(index, size);
  if (spans.length !== proof.length) return false;
  let hash = leafHash;
  for (const [at, sibling] of proof.entries()) {
    const isLeft = (spans[at] as Span).to <= index;
    hash = isLeft ? parentHash(sha256, sibling, hash) : parentHash(sha256, hash, sibling);
  }
  return sameHash(hash, root);
}

export interface Consistency {
  readonly oldSize: number;
  readonly oldRoot: Uint8Array;
  readonly size: number;
  readonly root: Uint8Array;
  readonly proof: readonly Uint8Array[];
}

/** An old size of 0 proves nothing and is refused: a caller that accepts it says so itself. */
export function verifyConsistency(sha256: Sha256, { oldSize, oldRoot, size, root, proof }: Consistency): boolean {
  if (!isCount(oldSize) || !isCount(size) || oldSize === 0 || oldSize > size) return false;
  if (oldSize === size) return proof.length === 0 && sameHash(oldRoot, root);
  const spans = consistencySpans(oldSize, size);
  if (spans.length !== proof.length || !areHashes([oldRoot, ...proof])) return false;
  let oldHash = oldRoot;
  let hash = oldRoot;
  for (const [at, node] of proof.entries()) {
    const { to } = spans[at] as Span;
    if (to === oldSize) {
      oldHash = node;
      hash = node;
    } else if (to < oldSize) {
      oldHash = parentHash(sha256, node, oldHash);
      hash = parentHash(sha256, node, hash);
    } else {
      hash = parentHash(sha256, hash, node);
    }
  }
  return sameHash(oldHash, oldRoot) && sameHash(hash, root);
}

function isCount(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}

function areHashes(hashes: readonly Uint8Array[]): boolean {
  return hashes.every((hash) => hash.length === HASH_BYTES);
}
