import { createHmac } from "node:crypto";
import type { Keys } from "../../../ledger/keys.ts";
import type { Holding } from "./holdings.ts";
import { documentKey, keysOf } from "./keys.ts";

/** The most candidates that indexing looks at in one value, which bounds both its time and its row. */
export const MOST_CANDIDATES = 4000;

/** Marks a value that had more. A search reads such a value itself. */
export const PARTLY_INDEXED = "partly indexed";

export type Tokeniser = (key: string) => string;

/** 64 bits of an HMAC under a key that the database does not hold, in decimal. Without that key no guess can be tried. */
export function tokeniserOf(keys: Keys): Tokeniser {
  const secret = keys.derive("value index");
  const known = new Map<string, string>();
  return (key) => {
    const token = known.get(key) ?? createHmac("sha256", secret).update(key).digest().readBigInt64BE().toString();
    known.set(key, token);
    return token;
  };
}

export function indexedKeysOf({ content, isDocument }: Holding): Set<string> {
  const found = new Set(isDocument ? [documentKey(content)] : []);
  let candidates = 0;
  for (const key of keysOf(content)) {
    if (++candidates > MOST_CANDIDATES) return found.add(PARTLY_INDEXED);
    if (key) found.add(key);
  }
  return found;
}
