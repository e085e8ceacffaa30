import { bytesToHex, concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { toBase64Url } from "./base64.ts";
import { canonicalJson } from "./canonical-json.ts";
import { LedgerError } from "./error.ts";
import type { Sha256 } from "./sha256.ts";

export const SALT_BYTES = 32;

/** What a leaf holds in place of content: base64url of SHA-256(salt || RFC 8785 form of the content). */
export function computeCommitment(sha256: Sha256, salt: Uint8Array, content: unknown): string {
  if (salt.length !== SALT_BYTES) throw new LedgerError("malformed", `A salt has ${SALT_BYTES} bytes.`);
  return toBase64Url(sha256(concatBytes(salt, utf8ToBytes(canonicalJson(content)))));
}

/** What a leaf holds in place of a permanent text: lowercase hex of the SHA-256 of its UTF-8. */
export function textDigest(sha256: Sha256, text: string): string {
  if (!text.isWellFormed()) throw new LedgerError("malformed", "The text holds a lone surrogate.");
  return bytesToHex(sha256(text));
}
