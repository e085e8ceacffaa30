import { randomBytes } from "node:crypto";

const POOL_BYTES = 16_384;
let pool = Buffer.alloc(0);
let used = 0;

/** For salts and nonces: one call to the system's generator costs as much as hashing a leaf, whatever its size. */
export function pooledRandom(length: number): Buffer {
  if (used + length > pool.length) {
    pool = randomBytes(POOL_BYTES);
    used = 0;
  }
  used += length;
  return pool.subarray(used - length, used);
}
