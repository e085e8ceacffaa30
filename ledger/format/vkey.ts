import { bytesToHex, concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { fromBase64, toBase64 } from "./base64.ts";
import { LedgerError } from "./error.ts";
import type { Sha256 } from "./sha256.ts";

// https://c2sp.org/signed-note

export const ED25519 = 0x01;
export const ED25519_COSIGNATURE = 0x04;
export const KEY_ID_BYTES = 4;
const ED25519_KEY_BYTES = 32;

export interface VerifierKey {
  readonly name: string;
  /** Eight lowercase hex digits. */
  readonly id: string;
  readonly type: number;
  readonly publicKey: Uint8Array;
}

export function isKeyName(name: string): boolean {
  return /^[^\p{White_Space}\p{Cc}\p{Cs}+]+$/u.test(name);
}

export function verifierKey(sha256: Sha256, name: string, type: number, publicKey: Uint8Array): VerifierKey {
  if (!isKeyName(name)) throw new LedgerError("malformed", "A key's name is not empty, and has no space and no plus.");
  if ((type !== ED25519 && type !== ED25519_COSIGNATURE) || publicKey.length !== ED25519_KEY_BYTES) {
    throw new LedgerError("malformed", `The key of ${name} is not an Ed25519 key.`);
  }
  const hash = sha256(concatBytes(utf8ToBytes(`${name}\n`), Uint8Array.of(type), publicKey));
  return { name, id: bytesToHex(hash.subarray(0, KEY_ID_BYTES)), type, publicKey };
}

export function formatVkey({ name, id, type, publicKey }: VerifierKey): string {
  return `${name}+${id}+${toBase64(concatBytes(Uint8Array.of(type), publicKey))}`;
}

export function parseVkey(sha256: Sha256, text: string): VerifierKey {
  const [, name, id, encoded] = /^([^+]+)\+([0-9a-f]{8})\+(\S+)$/.exec(text.trim()) ?? [];
  if (name === undefined || encoded === undefined) {
    throw new LedgerError("malformed", "A verifier key has the form NAME+ID+KEY.");
  }
  const bytes = fromBase64(encoded);
  const key = verifierKey(sha256, name, bytes[0] ?? 0, bytes.subarray(1));
  if (key.id !== id) throw new LedgerError("malformed", `The id in the verifier key of ${name} is not its key's.`);
  return key;
}
