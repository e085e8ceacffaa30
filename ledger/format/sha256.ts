import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";

export const HASH_BYTES = 32;

/** A string is hashed as UTF-8. Every format takes this as a parameter, so that a server can pass a faster one. */
export type Sha256 = (data: Uint8Array | string) => Uint8Array;

export const portableSha256: Sha256 = (data) => sha256(typeof data === "string" ? utf8ToBytes(data) : data);
