import { hash } from "node:crypto";
import { canonicalJson } from "../format/canonical-json.ts";

/** Deeper than any request may nest. Past it the library takes over, which also finds cycles. */
const MAX_DEPTH = 100;
/** No UTF-16 code unit takes more bytes of UTF-8. */
const MAX_BYTES_PER_UNIT = 3;
/** From here on a call into Node beats a loop. */
const LONG_TEXT = 128;
const USUAL = Buffer.allocUnsafeSlow(2 ** 16);

const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];
const [OPEN_LIST, CLOSE_LIST, OPEN_RECORD, CLOSE_RECORD] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * What a leaf's hash or a commitment is taken of: a prefix, then a value in RFC 8785 form. It gives exactly what
 * `canonicalJson` gives, and leaves every unusual value to it. Writing bytes spares the hundreds of small strings that
 * an event would be joined from. All preimages share one buffer, so use each before making the next.
 */
export class Preimage {
  #bytes = USUAL;
  #length: number;
  readonly #start: number;

  constructor(prefix: Uint8Array, value: unknown) {
    this.#bytes.set(prefix);
    this.#start = prefix.length;
    this.#length = prefix.length;
    this.#value(value, 0);
  }

  get jsonBytes(): number {
    return this.#length - this.#start;
  }

  json(): string {
    return this.#bytes.toString("utf8", this.#start, this.#length);
  }

  prefix(encoding: BufferEncoding): string {
    return this.#bytes.toString(encoding, 0, this.#start);
  }

  sha256(encoding: "hex" | "base64url"): string {
    return hash("sha256", new Uint8Array(this.#bytes.buffer, 0, this.#length), encoding);
  }

  #value(value: unknown, depth: number): void {
    if (typeof value === "string") this.#string(value);
    else if (value === null || typeof value === "boolean" || Number.isFinite(value)) this.#ascii(`${value}`);
    else if (typeof value !== "object" || depth > MAX_DEPTH) this.#text(canonicalJson(value));
    else if (Array.isArray(value)) this.#list(value, depth + 1);
    else if (Object.getPrototypeOf(value) !== Object.prototype) this.#text(canonicalJson(value));
    else this.#record(value as Record<string, unknown>, depth + 1);
  }

  #list(items: readonly unknown[], depth: number): void {
    this.#byte(OPEN_LIST);
    for (let at = 0; at < items.length; at += 1) {
      if (at > 0) this.#byte(COMMA);
      this.#value(items[at] ?? null, depth);
    }
    this.#byte(CLOSE_LIST);
  }

  #record(members: Record<string, unknown>, depth: number): void {
    this.#byte(OPEN_RECORD);
    const opened = this.#length;
    for (const key of sorted(Object.keys(members))) {
      const member = members[key];
      if (member === undefined) continue;
      if (this.#length > opened) this.#byte(COMMA);
      this.#string(key);
      this.#byte(COLON);
      this.#value(member, depth);
    }
    this.#byte(CLOSE_RECORD);
  }

  #string(text: string): void {
    if (text.length < LONG_TEXT && this.#plainString(text)) return;
    this.#text(text.isWellFormed() ? JSON.stringify(text) : canonicalJson(text));
  }

  /** Writes nothing unless the text is all ASCII that needs no escape. */
  #plainString(text: string): boolean {
    const bytes = this.#withRoomFor(text.length + 2);
    let end = this.#length;
    bytes[end++] = QUOTE;
    for (let at = 0; at < text.length; at += 1) {
      const code = text.charCodeAt(at);
      if (code < 0x20 || code > 0x7e || code === QUOTE || code === BACKSLASH) return false;
      bytes[end++] = code;
    }
    bytes[end++] = QUOTE;
    this.#length = end;
    return true;
  }

  #ascii(text: string): void {
    const bytes = this.#withRoomFor(text.length);
    for (let at = 0; at < text.length; at += 1) bytes[this.#length++] = text.charCodeAt(at);
  }

  #text(text: string): void {
    this.#length += this.#withRoomFor(text.length * MAX_BYTES_PER_UNIT).write(text, this.#length);
  }

  #byte(code: number): void {
    this.#withRoomFor(1)[this.#length++] = code;
  }

  #withRoomFor(more: number): Buffer {
    if (this.#length + more > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * this.#length + more);
      this.#bytes.copy(larger, 0, 0, this.#length);
      this.#bytes = larger;
    }
    return this.#bytes;
  }
}

/** For an event's few keys an insertion sort is done before the built-in one has started. */
function sorted(keys: string[]): string[] {
  if (keys.length > 24) return keys.sort();
  for (let next = 1; next < keys.length; next += 1) {
    const key = keys[next] as string;
    let at = next;
    for (; at > 0 && (keys[at - 1] as string) > key; at -= 1) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}
