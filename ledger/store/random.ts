import { randomBytes } from "node:crypto";

const POOL_BYTES = 16_384;
let pool = Buffer.alloc(0);

/** For salts and nonces: one call to the system's generator costs as much as hashing a leaf, whatever its size. */
export function pooledRandom(length: number): Buffer {
  if (pool.length < length) pool = randomBytes(POOL_BYTES);
  const bytes = pool.subarray(0, length);
  pool = pool.subarray(length);
  return bytes;
}
