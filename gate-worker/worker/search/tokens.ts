import { createCipheriv, hash } from "node:crypto";
import type { Keys } from "../../../ledger/keys.ts";

/** Nearly 50 bits. The other four digits of a `bigint` are for the period. */
export const TOKEN_DIGITS = 15;

const BLOCK_WORDS = 4;
const MESSAGE_WORDS = 3 * BLOCK_WORDS;
const MESSAGE_BYTES = 4 * MESSAGE_WORDS;
/** No length that fits. */
const HASHED = 255;
const [ZERO, COMMA] = ["0".charCodeAt(0), ",".charCodeAt(0)];

/** Its length and its ASCII, or else its SHA-256. The rest of the message stays zero. */
function writeMessage(key: string, messages: Buffer, start: number): void {
  const { length } = key;
  if (length < MESSAGE_BYTES) {
    let all = 0;
    for (let at = 0; at < length; at++) {
      const unit = key.charCodeAt(at);
      all |= unit;
      messages[start + 1 + at] = unit;
    }
    messages[start] = length;
    if (all < 128) return;
  }
  messages.fill(0, start, start + MESSAGE_BYTES)[start] = HASHED;
  messages.write(hash("sha256", key, "binary"), start + 1, "binary");
}

const toWords = ({ buffer, byteOffset, length }: Buffer) => new Int32Array(buffer, byteOffset, length / 4);

/** Gives the tokens of these keys, each behind the prefix, with commas between them. */
export type RowTokeniser = (keys: readonly string[], prefix: string) => string;

/**
 * A token is digits of a keyed hash, one from each byte. The database does not hold the secret, and without it no guess
 * can be tried. The hash is AES-256 CBC-MAC, which is a pseudorandom function as long as all messages have one length
 * (Bellare, Kilian and Rogaway, 2000). Each of its three steps is one call for all keys, where a call of SHA-256 for
 * each key would take five times as long.
 */
export function createRowTokeniser({ secret }: Keys): RowTokeniser {
  const aes = createCipheriv("aes-256-ecb", secret.derive("value tokens"), null).setAutoPadding(false);

  function computeMacs(keys: readonly string[]): Buffer {
    const messages = Buffer.alloc(keys.length * MESSAGE_BYTES);
    for (let at = 0; at < keys.length; at++) writeMessage(keys[at] as string, messages, at * MESSAGE_BYTES);
    const words = toWords(messages);
    let macs: Buffer = Buffer.alloc(keys.length * 4 * BLOCK_WORDS);
    for (let offset = 0; offset < MESSAGE_WORDS; offset += BLOCK_WORDS) {
      const state = toWords(macs);
      for (let at = 0; at < state.length; at++)
        state[at] = (state[at] as number) ^ (words[(at >> 2) * MESSAGE_WORDS + offset + (at & 3)] as number);
      macs = aes.update(macs);
    }
    return macs;
  }

  return (keys, prefix) => {
    const macs = computeMacs(keys);
    const text = Buffer.allocUnsafe(keys.length * (prefix.length + TOKEN_DIGITS + 1));
    for (let mac = 0, end = 0; mac < macs.length; mac += 4 * BLOCK_WORDS) {
      for (let at = 0; at < prefix.length; at++) text[end++] = prefix.charCodeAt(at);
      for (let at = 0; at < TOKEN_DIGITS; at++) text[end++] = ZERO + ((macs[mac + at] as number) % 10);
      text[end++] = COMMA;
    }
    return text.toString("latin1", 0, text.length - 1);
  };
}

export function createTokeniser(keys: Keys): (key: string) => string {
  const tokenise = createRowTokeniser(keys);
  return (key) => tokenise([key], "");
}
