import { hash } from "node:crypto";
import { LedgerError } from "../format/error.ts";
import { type Entry, type Leaf, MAX_LEAF_BYTES } from "../format/leaf.ts";
import { fastCanonicalJson, quote } from "./fast-canonical-json.ts";

/** No UTF-16 code unit takes more bytes of UTF-8. */
const MAX_BYTES_PER_UNIT = 3;

/** Writes the envelope's members in the order that RFC 8785 sorts them. */
export function encodeLeaf(entry: Entry): Leaf {
  const { actor, body, index, prev, seq, stream, time, type, v } = entry;
  const hashed =
    `\0{"actor":${quote(actor)},"body":${fastCanonicalJson(body)},"index":${index},` +
    `"prev":${prev === null ? "null" : `"${prev}"`},"seq":${seq},"stream":${quote(stream)},` +
    `"time":"${time}","type":${quote(type)},"v":${v}}`;
  // Cut from what is hashed, so that the many pieces above are joined once and then let go.
  const text = hashed.slice(1);
  if (text.length * MAX_BYTES_PER_UNIT > MAX_LEAF_BYTES && Buffer.byteLength(text) > MAX_LEAF_BYTES) {
    const bytes = Buffer.byteLength(text);
    throw new LedgerError("leaf-too-large", `An event has at most ${MAX_LEAF_BYTES} bytes, and this has ${bytes}.`);
  }
  return { entry, text, hash: hash("sha256", hashed, "hex") };
}
