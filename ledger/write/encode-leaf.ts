import { LedgerError } from "../format/error.ts";
import { type Entry, type Leaf, MAX_LEAF_BYTES } from "../format/leaf.ts";
import { Preimage } from "./preimage.ts";

/** RFC 6962 section 2.1. */
const LEAF_PREFIX = Uint8Array.of(0);

export function encodeLeaf(entry: Entry): Leaf {
  const preimage = new Preimage(LEAF_PREFIX, entry);
  const bytes = preimage.jsonBytes;
  if (bytes > MAX_LEAF_BYTES) {
    throw new LedgerError("leaf-too-large", `An event has at most ${MAX_LEAF_BYTES} bytes, and this has ${bytes}.`);
  }
  return { entry, text: preimage.json(), hash: preimage.sha256("hex") };
}
