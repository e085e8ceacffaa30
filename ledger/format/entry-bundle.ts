import { LedgerError } from "./error.ts";
import { MAX_LEAF_BYTES } from "./leaf.ts";

// https://c2sp.org/tlog-tiles: each entry follows its length, as a big-endian 16-bit number.

const LENGTH_BYTES = 2;

export function encodeEntryBundle(entries: readonly Uint8Array[]): Uint8Array {
  const bundle = new Uint8Array(entries.reduce((bytes, entry) => bytes + LENGTH_BYTES + entry.length, 0));
  const view = new DataView(bundle.buffer);
  let offset = 0;
  for (const entry of entries) {
    if (entry.length > MAX_LEAF_BYTES) {
      throw new LedgerError("leaf-too-large", `An entry has at most ${MAX_LEAF_BYTES} bytes.`);
    }
    view.setUint16(offset, entry.length);
    bundle.set(entry, offset + LENGTH_BYTES);
    offset += LENGTH_BYTES + entry.length;
  }
  return bundle;
}

export function decodeEntryBundle(bundle: Uint8Array): Uint8Array[] {
  const view = new DataView(bundle.buffer, bundle.byteOffset, bundle.length);
  const entries: Uint8Array[] = [];
  for (let offset = 0; offset < bundle.length; ) {
    const start = offset + LENGTH_BYTES;
    offset = start > bundle.length ? start : start + view.getUint16(offset);
    if (offset > bundle.length) throw new LedgerError("malformed", "The entry bundle ends inside an entry.");
    entries.push(bundle.subarray(start, offset));
  }
  return entries;
}
