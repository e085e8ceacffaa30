import { createCipheriv, createDecipheriv, hash } from "node:crypto";
import type { Opening } from "../log.ts";
import { pooledRandom } from "./random.ts";
import { tampered } from "./store.ts";
import type { TableKeys } from "./table-keys.ts";

/** The nonce, the lines of items under AES-256-GCM, and the tag. */
export const VAULT_LAYOUT = 1;

export const NONCE_BYTES = 12;
export const TAG_BYTES = 16;
/** Of a commitment, and of a salt: 32 bytes in base64url. */
export const FIELD_LENGTH = 43;

/** The content of one write, whose events are `count` from `first`. */
export interface VaultRow {
  readonly first: number;
  readonly count: number;
  /** By commitment: the salt in base64url, and straight after it the content's RFC 8785 form. */
  readonly items: Map<string, string>;
}

export interface EncryptedRow {
  readonly first: number;
  readonly count: number;
  readonly secret: number;
  readonly layout: number;
  readonly ciphertext: Buffer;
}

/** `commitmentOf`, for content that is already in canonical form. */
function commitTo(salt: Uint8Array, json: string): string {
  const input = Buffer.allocUnsafe(salt.length + Buffer.byteLength(json));
  input.set(salt);
  input.write(json, salt.length);
  return hash("sha256", input, "base64url");
}

export function checkItem({ first }: VaultRow, commitment: string, item: string): void {
  if (commitTo(Buffer.from(item.slice(0, FIELD_LENGTH), "base64url"), item.slice(FIELD_LENGTH)) !== commitment) {
    throw tampered(first, `Content of event ${first} does not match its commitment.`);
  }
}

export function openItem(row: VaultRow, commitment: string, item: string): Opening {
  checkItem(row, commitment, item);
  return { salt: item.slice(0, FIELD_LENGTH), content: JSON.parse(item.slice(FIELD_LENGTH)) };
}

export function encryptRow(keys: TableKeys, { first, count, items }: VaultRow): Buffer {
  let lines = "";
  for (const [commitment, item] of items) lines += `${commitment}${item}\n`;
  const nonce = pooledRandom(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", keys.vaultKey(first), nonce).setAAD(Buffer.from(`${first} ${count}`));
  return Buffer.concat([nonce, cipher.update(lines, "utf8"), cipher.final(), cipher.getAuthTag()]);
}

export function createRowDecipher(keys: TableKeys, { first, count }: Pick<VaultRow, "first" | "count">, nonce: Buffer) {
  const decipher = createDecipheriv("aes-256-gcm", keys.vaultKey(first), nonce, { authTagLength: TAG_BYTES });
  return decipher.setAAD(Buffer.from(`${first} ${count}`));
}

/** `keys` are those of the secret that the row names, if the log accepts that one. */
export function decryptRow(keys: TableKeys | undefined, { first, count, layout, ciphertext }: EncryptedRow): VaultRow {
  if (keys === undefined || layout !== VAULT_LAYOUT) {
    throw tampered(first, `The content of event ${first} names a secret or a layout that the log does not use.`);
  }
  let plaintext: Buffer;
  try {
    const decipher = createRowDecipher(keys, { first, count }, ciphertext.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(ciphertext.subarray(-TAG_BYTES));
    plaintext = decipher.update(ciphertext.subarray(NONCE_BYTES, -TAG_BYTES));
    decipher.final();
  } catch {
    throw tampered(first, `The content of event ${first} is not what was stored.`);
  }
  const lines = plaintext.toString().split("\n").slice(0, -1);
  return { first, count, items: new Map(lines.map((line) => [line.slice(0, FIELD_LENGTH), line.slice(FIELD_LENGTH)])) };
}
