import { type Cipher, createCipheriv, createHmac, createSecretKey, type KeyObject, timingSafeEqual } from "node:crypto";
import type { Keys } from "../keys.ts";

export const SEAL_BLOCK_BYTES = 16;
export const SEAL_BYTES = 8;

/** A key with random nonces is good for 2^32 encryptions, so each stretch of the log has its own. */
const EVENTS_PER_VAULT_KEY = 2 ** 24;

type MacPurpose = "head" | "streams" | "idempotency key" | "idempotency request" | "idempotency row";

export class Secrets {
  /** Stored in the clear, to tell another log's keys from a forged head. */
  readonly keyCheck: Uint8Array;
  readonly origin: string;
  readonly #keys: Keys;
  readonly #macKey: KeyObject;
  readonly #sealer: Cipher;
  readonly #vaultKeys = new Map<number, KeyObject>();

  constructor(keys: Keys) {
    this.#keys = keys;
    this.origin = keys.origin;
    this.keyCheck = keys.derive("ledger key check");
    this.#macKey = createSecretKey(keys.derive("ledger mac"));
    this.#sealer = createCipheriv("aes-256-ecb", keys.derive("ledger seal"), null).setAutoPadding(false);
  }

  mac(purpose: MacPurpose, message: string): Buffer {
    return createHmac("sha256", this.#macKey).update(`${purpose}\n${message}`).digest();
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

  vaultKey(index: number): KeyObject {
    const stretch = Math.floor(index / EVENTS_PER_VAULT_KEY);
    const key = this.#vaultKeys.get(stretch) ?? createSecretKey(this.#keys.derive(`ledger vault ${stretch}`));
    this.#vaultKeys.set(stretch, key);
    return key;
  }
}

export function sameMac(one: Uint8Array, other: Uint8Array): boolean {
  return one.length === other.length && timingSafeEqual(one, other);
}
