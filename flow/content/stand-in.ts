import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { isList, isRecord, type Json } from "../json.ts";

/** What the digest is of: a text's UTF-8, the bytes themselves, a JSON text, or the parts of any other value. */
type Kind = "text" | "bytes" | "json" | "value";

const STAND_IN = /\[unread [a-z]{4,5}, \d{1,16} bytes, sha256:[0-9a-f]{64}\]/;

const format = (kind: Kind, size: number, digest: Uint8Array): string =>
  `[unread ${kind}, ${size} bytes, sha256:${bytesToHex(digest)}]`;

/** The text that the ledger keeps in place of content that the gate does not read. It commits to digest and size. */
export function makeStandIn(content: Uint8Array | Json): string {
  if (content instanceof Uint8Array) return format("bytes", content.length, sha256(content));
  const isText = typeof content === "string";
  const bytes = utf8ToBytes(isText ? content : JSON.stringify(content));
  return format(isText ? "text" : "json", bytes.length, sha256(bytes));
}

/** Anyone can write a stand-in, and gains nothing by it: it only ever makes content less trusted. */
export function holdsStandIn(content: Json): boolean {
  if (typeof content === "string") return STAND_IN.test(content);
  if (isList(content)) return content.some(holdsStandIn);
  return isRecord(content) && Object.values(content).some(holdsStandIn);
}

export function asBytes(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

function listParts(value: object): unknown[] {
  try {
    if (value instanceof Map || value instanceof Set) return [...value];
    const own = Object.entries(Object.getOwnPropertyDescriptors(value)).flatMap(([name, part]) => [name, part.value]);
    // What a class keeps private often shows in its text.
    return Array.isArray(value) ? own : [...own, String(value.toString?.())];
  } catch {
    return [];
  }
}

/** For a value that has no JSON text. It visits each part once and without recursion, so any shape will do. */
export function makeValueStandIn(value: unknown): string {
  const hash = sha256.create();
  const seen = new Map<object, number>();
  const due = [value];
  let size = 0;
  const write = (part: string | Uint8Array) => {
    const bytes = typeof part === "string" ? utf8ToBytes(`${part.length}:${part}`) : part;
    size += bytes.length;
    hash.update(bytes);
  };
  while (due.length > 0) {
    const part = due.pop();
    if (typeof part !== "object" || part === null) write(`${typeof part} ${String(part)}`);
    else if (seen.has(part)) write(`again ${seen.get(part)}`);
    else {
      seen.set(part, seen.size);
      const bytes = asBytes(part);
      const parts = bytes ? [] : listParts(part);
      write(`object ${bytes?.length ?? parts.length}`);
      if (bytes) write(bytes);
      for (const one of parts) due.push(one);
    }
  }
  return format("value", size, hash.digest());
}
