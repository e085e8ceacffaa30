import { createCipheriv, createDecipheriv, hash, hkdfSync, randomBytes } from "node:crypto";

const SECRET_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const HEX_SECRET = new RegExp(`^[0-9a-f]{${2 * SECRET_BYTES}}$`, "i");

/** The keys that outlive every secret, because what was made with them cannot be made again. */
export const LASTING = { pseudonyms: "pseudonyms", idempotency: "ledger mac", tallies: "tallies" } as const;

/** What a later secret's file holds of the earlier ones. Keys are in hex. */
interface Carried {
  /** By the SHA-256 of the purpose. */
  readonly keys: Readonly<Record<string, string>>;
  /** For the lasting keys that the first secret never gave. */
  readonly root: string;
}

/** One of a log's secrets, which are numbered from 1. */
export interface Secret {
  readonly number: number;
  readonly carried: Carried | undefined;
  /** 32 bytes that are the same for the same purpose, and say nothing of any other's. Each secret gives others. */
  derive(purpose: string): Uint8Array;
  /** The same, but the next secret gives them too, provided that `formatNextSecret` was told the purpose. */
  lasting(purpose: string): Uint8Array;
}

export const formatFirstSecret = (): string => `${randomBytes(SECRET_BYTES).toString("hex")}\n`;

/** A new secret in hex, and on a second line the lasting keys, encrypted under it so that a damaged copy is noticed. */
export function formatNextSecret(origin: string, previous: Secret, purposes: readonly string[]): string {
  const added = [...Object.values(LASTING), ...purposes].map((purpose) => [
    hash("sha256", purpose),
    Buffer.from(previous.lasting(purpose)).toString("hex"),
  ]);
  const carried: Carried = {
    keys: { ...previous.carried?.keys, ...Object.fromEntries(added) },
    root: previous.carried?.root ?? randomBytes(SECRET_BYTES).toString("hex"),
  };
  const [hex, nonce] = [randomBytes(SECRET_BYTES).toString("hex"), randomBytes(NONCE_BYTES)];
  const cipher = createCipheriv("aes-256-gcm", deriveFrom(hex, origin)(wrapPurpose(previous.number + 1)), nonce);
  const wrapped = Buffer.concat([nonce, cipher.update(JSON.stringify(carried)), cipher.final(), cipher.getAuthTag()]);
  return `${hex}\n${wrapped.toString("base64")}\n`;
}

export function parseSecret(origin: string, number: number, text: string): Secret {
  const [hex = "", wrapped = ""] = number === 1 ? [text.trim()] : text.trim().split(/\s+/);
  if (!HEX_SECRET.test(hex)) throw new Error(`${secretFileName(number)} is not ${SECRET_BYTES} bytes in hex.`);
  const derive = deriveFrom(hex, origin);
  if (number === 1) return { number, carried: undefined, derive, lasting: derive };
  const carried = unwrap(derive(wrapPurpose(number)), Buffer.from(wrapped, "base64"), number);
  const fromRoot = deriveFrom(carried.root, origin);
  function lasting(purpose: string): Uint8Array {
    const key = carried.keys[hash("sha256", purpose)];
    return key === undefined ? fromRoot(purpose) : Buffer.from(key, "hex");
  }
  return { number, carried, derive, lasting };
}

export const secretFileName = (number: number): string => (number === 1 ? "secret" : `secret-${number}`);

const wrapPurpose = (number: number) => `lasting keys ${number}`;

function deriveFrom(hex: string, origin: string): Secret["derive"] {
  const derived = new Map<string, Buffer>();
  return (purpose) => {
    const key = derived.get(purpose) ?? Buffer.from(hkdfSync("sha256", Buffer.from(hex, "hex"), origin, purpose, 32));
    derived.set(purpose, key);
    return key;
  };
}

function unwrap(key: Uint8Array, wrapped: Buffer, number: number): Carried {
  try {
    const nonce = wrapped.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv("aes-256-gcm", key, nonce, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(wrapped.subarray(-TAG_BYTES));
    const plain = Buffer.concat([decipher.update(wrapped.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    return JSON.parse(plain.toString());
  } catch (cause) {
    throw new Error(`${secretFileName(number)} is incomplete, was renamed, or is another log's.`, { cause });
  }
}
