import { base64 } from "@scure/base";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { Literal } from "./exact-json.ts";
import type { Form } from "./forms.ts";
import { asBytes, makeStandIn, makeValueStandIn } from "./stand-in.ts";

/** Bytes past this are a file, not a key or a hash, and are known by their digest. */
const MOST_BYTES_KEPT = 64 * 1024;
/** In characters, with a part counted as 16. It ends the walk of a value that holds its parts many times over. */
const MOST_WORK = 2 ** 27;
const WORK_PER_PART = 16;
/** From here on JSON writes a number with an exponent, which no reader takes for an exact integer. */
const FIRST_WITH_EXPONENT = 1e21;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Whether RFC 8785 holds the number, and every reader takes it for the same. */
export const isPortable = (number: number): boolean =>
  Math.abs(number) <= Number.MAX_SAFE_INTEGER || (Number.isFinite(number) && Math.abs(number) >= FIRST_WITH_EXPONENT);

/** Also an object of another realm, as a test runner makes them. */
export function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || (Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, "isPrototypeOf"));
}

export const isExactly = (value: object, type: { prototype: object }): boolean =>
  Object.getPrototypeOf(value) === type.prototype;

const tag = (value: object): string => Object.prototype.toString.call(value).slice("[object ".length, -1);

/** Whether a reader of the object finds its own enumerable members and no other data, now and later. */
function showsAll(value: object): boolean {
  const own = Object.getOwnPropertyDescriptors(value);
  const isData = (part: PropertyDescriptor) => part.enumerable && "value" in part;
  const steers = Object.getOwnPropertySymbols(value).some((name) => typeof Reflect.get(value, name) === "function");
  if (tag(value) !== "Object" || steers || !Object.values(own).every(isData)) return false;
  if (isPlain(value)) return true;
  if ("toJSON" in value || Object.keys(own).length === 0) return false;
  for (
    let above = Object.getPrototypeOf(value);
    above && Object.getPrototypeOf(above);
    above = Object.getPrototypeOf(above)
  ) {
    const inherited = Object.values(Object.getOwnPropertyDescriptors(above));
    if (inherited.some((part) => typeof part.value !== "function")) return false;
  }
  return true;
}

class TooMuch extends Error {}

/** Writes any value as JSON that the ledger can commit to. What differs for results and arguments is in the subclasses. */
abstract class Transcriber {
  readonly forms: Form[] = [];
  protected readonly path: (string | number)[] = [];
  readonly #ancestors = new Set<object>();
  #work = 0;

  /** The nesting that counts starts at this depth. */
  protected abstract readonly top: number;
  protected abstract object(value: object): Json | undefined;
  protected abstract cycle(): Json;
  protected abstract code(value: unknown): Json | undefined;

  /** Undefined for what JSON leaves out. */
  write(value: unknown): Json | undefined {
    const depth = this.path.length;
    if (depth === this.top) this.#work = 0;
    try {
      this.#work += WORK_PER_PART + (typeof value === "string" ? value.length : 0);
      if (this.#work > MOST_WORK) throw new TooMuch();
      return this.#write(value);
    } catch (error) {
      if (error instanceof TooMuch && depth > this.top) throw error;
      this.path.length = depth;
      return this.unread(value);
    }
  }

  #write(value: unknown): Json | undefined {
    switch (typeof value) {
      case "undefined":
      case "boolean":
        return value;
      case "string":
        return value.isWellFormed() ? value : this.as("text", value.toWellFormed(), JSON.stringify(value));
      case "number":
        return isPortable(value) ? value || 0 : this.as("number", String(value));
      case "bigint":
        return this.as("bigint", Number.isSafeInteger(Number(value)) ? Number(value) : String(value));
      case "object":
        return value === null ? null : this.#inside(value);
      default:
        return this.code(value);
    }
  }

  #inside(value: object): Json | undefined {
    if (value instanceof Literal) return this.as("literal", value.text);
    if (this.#ancestors.has(value)) return this.cycle();
    if (this.path.length - this.top >= LIMITS.nesting) return this.unread(value);
    this.#ancestors.add(value);
    try {
      return this.object(value);
    } finally {
      this.#ancestors.delete(value);
    }
  }

  protected as<Content>(as: Form["as"], content: Content, exact?: string): Content {
    this.forms.push({ path: [...this.path], as, exact });
    return content;
  }

  protected unread(value: unknown): string {
    return this.as("own", typeof value === "string" ? makeStandIn(value) : makeValueStandIn(value));
  }

  #at(step: string | number, value: unknown): Json | undefined {
    this.path.push(step);
    const content = this.write(value);
    const isGap = content === undefined && typeof step === "number";
    if (isGap) this.as("undefined", null);
    this.path.pop();
    return isGap ? null : content;
  }

  protected list(elements: readonly unknown[]): Json {
    const content: Json[] = [];
    for (let at = 0; at < elements.length; at += 1) content.push(this.#at(at, elements[at]) ?? null);
    return content;
  }

  protected record(value: object): Json {
    const members = new Map<string, Json>();
    for (const [name, part] of Object.entries(value)) {
      const written = name.isWellFormed() ? name : this.as("own", name.toWellFormed());
      // One of the two would be hidden.
      if (members.has(written)) return this.unread(value);
      this.#work += name.length;
      const content = this.#at(written, part);
      if (content !== undefined) members.set(written, content);
    }
    return Object.fromEntries(members);
  }
}

/** As `JSON.stringify` shows it to a model, and where that would fail or hide something, with what it holds. */
class Shown extends Transcriber {
  protected readonly top = 0;

  protected object(value: object): Json | undefined {
    const bytes = asBytes(value);
    if (bytes && (bytes.length > MOST_BYTES_KEPT || value instanceof ArrayBuffer || value instanceof DataView))
      return makeStandIn(bytes);
    const toJSON: unknown = Reflect.get(value, "toJSON");
    const shown: unknown = typeof toJSON === "function" ? toJSON.call(value, String(this.path.at(-1) ?? "")) : value;
    if (typeof shown !== "object" || shown === null) return this.write(shown);
    if (Array.isArray(shown)) return this.list(shown);
    if (shown instanceof Map || shown instanceof Set) return this.list([...shown]);
    if (["String", "Number", "Boolean", "BigInt"].includes(tag(shown))) return this.write(shown.valueOf());
    // A Blob, a stream and their kin hold content that no member shows.
    const showsContent =
      bytes !== undefined || tag(shown) === "Object" || shown instanceof Error || shown instanceof RegExp;
    return showsContent || Object.keys(shown).length > 0 ? this.record(shown) : this.unread(shown);
  }

  protected cycle = () => "[circular]";
  protected code = () => undefined;
}

/** As a tool finds it. No `toJSON` or getter is believed, since the tool gets the value and not what they say of it. */
class Passed extends Transcriber {
  protected readonly top = 1;

  protected object(value: object): Json {
    if (Array.isArray(value) && !Object.hasOwn(value, "toJSON")) return this.list(value);
    const bytes = asBytes(value);
    if (bytes) return this.#bytes(value, bytes);
    if (Reflect.ownKeys(value).every((name) => typeof name === "symbol")) {
      // A day is written as the policy's `Date` wants it.
      if (isExactly(value, Date))
        return this.as("date", (value as Date).toJSON()?.replace("T00:00:00.000Z", "") ?? "Invalid Date");
      if (isExactly(value, URL)) return this.as("url", (value as URL).href);
      if (isExactly(value, Map)) return this.as("map", this.list([...(value as Map<unknown, unknown>)]));
      if (isExactly(value, Set)) return this.as("set", this.list([...(value as Set<unknown>)]));
    }
    if (showsAll(value)) return isPlain(value) ? this.record(value) : this.as("own", this.record(value));
    // For whoever reads the record, or is asked to sign.
    return `${this.unread(value)} ${JSON.stringify(transcribe(value))}`;
  }

  #bytes(value: object, bytes: Uint8Array): string {
    if (!(value instanceof Uint8Array) || bytes.length > LIMITS.valueBytes) return this.as("own", makeStandIn(bytes));
    const form = isExactly(value, Uint8Array) ? "bytes" : "buffer";
    try {
      return this.as(form, utf8.decode(bytes));
    } catch {
      const standIn = makeStandIn(bytes);
      return bytes.length > MOST_BYTES_KEPT
        ? this.as("own", standIn)
        : this.as(form, `${standIn} ${base64.encode(bytes)}`, "base64");
    }
  }

  protected cycle = () => this.unread(this.path.length);
  protected code = (value: unknown) => this.unread(value);
}

/** A result, a prompt or a message as JSON, whatever its size. It never throws. */
export const transcribe = (value: unknown): Json => new Shown().write(value) ?? null;

/** The same for the object of a call's arguments. */
export function transcribeArguments(value: unknown): { content: Json; forms: Form[] } {
  const passed = new Passed();
  return { content: passed.write(value) ?? null, forms: passed.forms };
}
