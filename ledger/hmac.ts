import { createHmac, hash } from "node:crypto";

const [BLOCK_BYTES, DIGEST_BYTES] = [64, 32];
const SHORT_LENGTH = 1024;
/** No UTF-16 code unit takes more bytes of UTF-8. */
const MAX_BYTES_PER_UNIT = 3;

/**
 * HMAC-SHA-256 (RFC 2104) of a text, in hex, under a key of at most 64 bytes. A decision takes four of short texts. For
 * those, two plain hashes cost half of what Node's `Hmac` does, and leave no native object to be collected.
 */
export function keyHmac(key: Uint8Array): (text: string) => string {
  if (key.length > BLOCK_BYTES) throw new RangeError("The key is longer than a block.");
  const pad = (byte: number, room: number) => {
    const block = Buffer.alloc(BLOCK_BYTES + room);
    for (let at = 0; at < BLOCK_BYTES; at += 1) block[at] = byte ^ (key[at] ?? 0);
    return block;
  };
  const [inner, outer] = [pad(0x36, SHORT_LENGTH * MAX_BYTES_PER_UNIT), pad(0x5c, DIGEST_BYTES)];
  return (text) => {
    if (text.length > SHORT_LENGTH) return createHmac("sha256", key).update(text).digest("hex");
    const length = BLOCK_BYTES + inner.write(text, BLOCK_BYTES);
    outer.write(hash("sha256", new Uint8Array(inner.buffer, 0, length), "binary"), BLOCK_BYTES, "binary");
    return hash("sha256", outer, "hex");
  };
}
