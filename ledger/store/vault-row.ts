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

const SALT_BYTES = 32;
/** Most items fit, and allocating for each would take as long as hashing it. */
const scratch = Buffer.allocUnsafeSlow(16 * 1024);

/** `commitmentOf`, for content that is already in canonical form. */
function commitTo(item: string): string {
  const json = item.slice(FIELD_LENGTH);
  const fits = SALT_BYTES + 3 * json.length <= scratch.length;
  const input = fits ? scratch : Buffer.allocUnsafe(SALT_BYTES + Buffer.byteLength(json));
  const salted = input.write(item.slice(0, FIELD_LENGTH), "base64url");
  return hash(
    "sha256",
    new Uint8Array(input.buffer, input.byteOffset, salted + input.write(json, salted)),
    "base64url",
  );
}

export function checkItem({ first }: VaultRow, commitment: string, item: string): void {
  if (commitTo(item) !== commitment) throw tampered(first, `Content of event ${first} does not match its commitment.`);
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
  const [lines, items] = [plaintext.toString(), new Map<string, string>()];
  for (let start = 0, end = lines.indexOf("\n"); end >= 0; start = end + 1, end = lines.indexOf("\n", start))
    items.set(lines.slice(start, start + FIELD_LENGTH), lines.slice(start + FIELD_LENGTH, end));
  return { first, count, items };
}
