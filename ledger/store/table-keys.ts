import {
  type Cipher,
  createCipheriv,
  createDecipheriv,
  createSecretKey,
  type Decipher,
  type KeyObject,
  timingSafeEqual,
} from "node:crypto";
import { keyHmac } from "../hmac.ts";
import type { Secret } from "../secret.ts";

export const SEAL_BLOCK_BYTES = 16;
export const SEAL_BYTES = 8;

/** A key with random nonces is good for 2^32 encryptions, so each stretch of the log has its own. */
const EVENTS_PER_VAULT_KEY = 2 ** 24;

type MacPurpose = "head" | "streams" | "idempotency key" | "idempotency request" | "idempotency row";

/** In hex. */
export type Mac = (purpose: MacPurpose, message: string) => string;

export function createMac(bytes: Uint8Array): Mac {
  const hmac = keyHmac(bytes);
  return (purpose, message) => hmac(`${purpose}\n${message}`);
}

/** The keys that one secret gives for the ledger's tables. */
export class TableKeys {
  readonly secret: Secret;
  /** Stored in the clear, to tell another log's keys from a forged head. */
  readonly keyCheck: Uint8Array;
  readonly mac: Mac;
  readonly #sealer: Cipher;
  readonly #hider: Cipher;
  readonly #revealer: Decipher;
  readonly #vaultKeys = new Map<number, KeyObject>();

  constructor(secret: Secret) {
    this.secret = secret;
    this.keyCheck = secret.derive("ledger key check");
    this.mac = createMac(secret.derive("ledger mac"));
    this.#sealer = createCipheriv("aes-256-ecb", secret.derive("ledger seal"), null).setAutoPadding(false);
    this.#hider = createCipheriv("aes-256-ecb", secret.derive("ledger hashes"), null).setAutoPadding(false);
    this.#revealer = createDecipheriv("aes-256-ecb", secret.derive("ledger hashes"), null).setAutoPadding(false);
  }

  /**
   * A seal lets `verify` name the very row that was changed, and grants nothing. It is the start of one AES block, used
   * as a keyed function of 15 bytes of the leaf hash and of whether a vault row starts at the event. That costs one call
   * for a whole batch, where an HMAC would cost one for each event. Returns the blocks, joined.
   */
  sealBlocks(events: readonly { readonly hash: string; readonly startsContent: boolean }[]): Buffer {
    const blocks = events.map(({ hash, startsContent }) => hash.slice(0, 30) + (startsContent ? "01" : "00"));
    return this.#sealer.update(Buffer.from(blocks.join(""), "hex"));
  }

  /** One seal, in hex. `hash` must have 32 bytes. */
  seal(hash: string, startsContent: boolean): string {
    return this.sealBlocks([{ hash, startsContent }]).toString("hex", 0, SEAL_BYTES);
  }

  /**
   * A hash under a lasting key, as it is stored. Whoever has the first secret has that key and could test guesses, so
   * each later secret encrypts the hash. Its blocks are random already, so ECB shows nothing but what a lookup needs.
   * Takes and returns whole blocks of 16 bytes, in hex.
   */
  hide(hash: string): string {
    return this.secret.number === 1 ? hash : this.#hider.update(hash, "hex").toString("hex");
  }

  /** Only for whole blocks: the rest of a block would stay in the cipher, and spoil the next call. */
  reveal(stored: string): string {
    return this.secret.number === 1 ? stored : this.#revealer.update(stored, "hex").toString("hex");
  }

  vaultKey(index: number): KeyObject {
    const stretch = Math.floor(index / EVENTS_PER_VAULT_KEY);
    const key = this.#vaultKeys.get(stretch) ?? createSecretKey(this.secret.derive(`ledger vault ${stretch}`));
    this.#vaultKeys.set(stretch, key);
    return key;
  }
}

export function sameMac(one: Uint8Array, other: Uint8Array): boolean {
  return one.length === other.length && timingSafeEqual(one, other);
}
