import { hash } from "node:crypto";
import type { Json } from "../../../flow/json.ts";
import type { Keys } from "../../../ledger/keys.ts";
import type { Holding } from "./holdings.ts";
import { documentKey, keysOfWhole, splitForIndex } from "./keys.ts";

/** The most candidates that indexing looks at in one value, which bounds both its time and its row. */
export const MOST_CANDIDATES = 4000;

/** Marks a value that had more. A search reads such a value itself. */
export const PARTLY_INDEXED = "partly indexed";

export type Tokeniser = (key: string) => string;

/**
 * 64 bits of a keyed hash, in decimal. The database does not hold the secret, and without it no guess can be tried.
 * It is AMAC (Bellare, Bernstein and Tessaro, 2016): the secret fills the first block, and the digest is cut short,
 * which rules out extending it. That takes one call, where an HMAC takes five times as long.
 */
export function createTokeniser(keys: Keys): Tokeniser {
  const secret = Buffer.from(keys.secret.derive("value index")).toString("hex");
  return (key) => String(BigInt.asIntN(64, BigInt(`0x${hash("sha256", secret + key, "hex").slice(0, 16)}`)));
}

/** Gives the tokens of one holding after another, with repeats. It remembers each scalar, since most come again. */
export function createIndexer(tokenOf: Tokeniser): (holding: Pick<Holding, "content" | "isDocument">) => string[] {
  const known = new Map<Json, readonly (string | undefined)[]>();

  function candidatesIn(whole: Json): (string | undefined)[] {
    const candidates: (string | undefined)[] = [];
    for (const key of keysOfWhole(whole)) if (candidates.push(key && tokenOf(key)) > MOST_CANDIDATES) break;
    if (typeof whole !== "object") known.set(whole, candidates);
    return candidates;
  }

  return ({ content, isDocument }) => {
    const { textKey, wholes } = splitForIndex(content);
    const tokens = isDocument ? [tokenOf(documentKey(content))] : [];
    if (textKey) tokens.push(tokenOf(textKey));
    let candidates = 0;
    for (const whole of wholes) {
      for (const token of (typeof whole === "object" ? undefined : known.get(whole)) ?? candidatesIn(whole)) {
        if (++candidates > MOST_CANDIDATES) return [...tokens, tokenOf(PARTLY_INDEXED)];
        if (token) tokens.push(token);
      }
    }
    return tokens;
  };
}
