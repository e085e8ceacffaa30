import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { base32crockford } from "@scure/base";

/** 60 bits of a key's hash, for two people to compare aloud: `7K2M-QX94-B0RT`. */
export function keyCode(publicKey: string): string {
  const code = base32crockford.encode(sha256(utf8ToBytes(publicKey)));
  return [0, 4, 8].map((start) => code.slice(start, start + 4)).join("-");
}
