import { createCipheriv, createDecipheriv, createSecretKey, hkdfSync, type KeyObject } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type Counter, UNIT_BYTES } from "../../../flow/examine/draws.ts";
import { keyHmac } from "../../../ledger/hmac.ts";
import { pooledRandom } from "../../../ledger/store/random.ts";

const [NONCE_BYTES, TAG_BYTES, TIME_BYTES] = [12, 16, 6];
const [KEY_BYTES, SERIES_BYTES] = [16, 8];
const TOKEN_BYTES = KEY_BYTES + SERIES_BYTES;
const DRAW_BYTES = TOKEN_BYTES + UNIT_BYTES;
/** About a batch. */
const LATELY_SEALED = 256;

/** A call's draws, with each counter as its token: the keyed hashes of its key and of its series, in hex. */
export interface Drawn {
  readonly time: number;
  readonly draws: readonly { readonly token: string; readonly units: bigint }[];
}

export const splitToken = (token: string) => ({
  key: token.slice(0, 2 * KEY_BYTES),
  series: token.slice(2 * KEY_BYTES),
});

function encrypt(key: KeyObject, plain: Buffer): Buffer {
  const nonce = pooledRandom(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", key, nonce);
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

function decrypt(key: KeyObject, sealed: Buffer): Buffer {
  const decipher = createDecipheriv("aes-256-gcm", key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
}

/** Hides what is counted from whoever has leaves or tables but not the deployment's keys. */
export class TallyCipher {
  readonly #hashName: (name: string) => string;
  readonly #leaves: KeyObject;
  readonly #pages: KeyObject;
  /** As many as policies have had counting rules. */
  readonly #series = new Map<string, string>();
  /** What was sealed lately. Each is read twice more: when its event is appended, and when that is committed. */
  readonly #sealed = new LRUCache<string, Drawn>({ max: LATELY_SEALED });

  constructor(lastingKey: Uint8Array) {
    const derive = (purpose: string) => Buffer.from(hkdfSync("sha256", lastingKey, "", purpose, 32));
    this.#hashName = keyHmac(derive("names"));
    [this.#leaves, this.#pages] = [createSecretKey(derive("leaves")), createSecretKey(derive("pages"))];
  }

  hashKey(key: string): string {
    return this.#hashName(`key ${key}`).slice(0, 2 * KEY_BYTES);
  }

  hashSeries(series: string): string {
    const hashed = this.#series.get(series) ?? this.#hashName(`series ${series}`).slice(0, 2 * SERIES_BYTES);
    this.#series.set(series, hashed);
    return hashed;
  }

  tokenFor({ key, series }: Counter): string {
    return this.hashKey(key) + this.hashSeries(series);
  }

  /** Its length shows only how many counters there are, and equal calls look unrelated. */
  sealDraws(drawn: Drawn): string {
    const { time, draws } = drawn;
    const parts = draws.map(({ token, units }) => token + units.toString(16).padStart(2 * UNIT_BYTES, "0"));
    const plain = Buffer.from(time.toString(16).padStart(2 * TIME_BYTES, "0") + parts.join(""), "hex");
    const sealed = encrypt(this.#leaves, plain).toString("base64url");
    this.#sealed.set(sealed, drawn);
    return sealed;
  }

  openDraws(sealed: string): Drawn {
    const known = this.#sealed.peek(sealed);
    if (known) return known;
    const plain = decrypt(this.#leaves, Buffer.from(sealed, "base64url"));
    const draws = Array.from({ length: (plain.length - TIME_BYTES) / DRAW_BYTES }, (_, place) => {
      const at = TIME_BYTES + place * DRAW_BYTES;
      const units = BigInt(`0x${plain.toString("hex", at + TOKEN_BYTES, at + DRAW_BYTES)}`);
      return { token: plain.toString("hex", at, at + TOKEN_BYTES), units };
    });
    return { time: plain.readUIntBE(0, TIME_BYTES), draws };
  }

  sealPage(text: string): Buffer {
    return encrypt(this.#pages, Buffer.from(text));
  }

  openPage(sealed: Buffer): string {
    return decrypt(this.#pages, sealed).toString();
  }
}
