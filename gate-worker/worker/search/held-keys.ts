import { isList, isRecord, type Json } from "../../../flow/json.ts";
import type { Turn } from "../turn.ts";
import type { Holding } from "./holdings.ts";
import { documentKey, keyOfRecord, listScalarKeys, mayBeJson, openJsonText, scanText } from "./keys.ts";

/** The most candidates that indexing looks at in one value, which bounds both its time and its row. */
export const MOST_CANDIDATES = 4000;

/** Marks a value that had more. A search reads such a value itself. */
export const PARTLY_INDEXED = "partly indexed";

/** Most scalars never come again, and keeping them costs the garbage collector more than reading the rest anew. */
const MOST_REMEMBERED = 512;

/** A shorter text is read within a turn. */
const LONG_TEXT = 16_384;

/** One that `add` would read in a single piece. */
export const isLongText = (content: Json): content is string =>
  typeof content === "string" && content.length >= LONG_TEXT && !mayBeJson(content);

interface Scalar {
  readonly keys: readonly (string | undefined)[];
  bits: number;
}

/**
 * Gathers the keys of `listSearchKeys` for the events of a block, each with the bits of those that hold it. Neighbours
 * share most of their scalars, so each is read once, and its keys get their bits at the end.
 */
export class HeldKeys {
  #known = new Map<string | number, Scalar>();
  #met: Scalar[] = [];
  #held = new Map<string, number>();
  #bit = 0;
  #candidatesLeft = 0;

  add({ content, isDocument }: Pick<Holding, "content" | "isDocument">, bit: number): void {
    const json = openJsonText(content);
    if (isDocument) this.#hold(documentKey(content), bit);
    this.#hold(json?.key, bit);
    this.#bit = bit;
    this.#candidatesLeft = MOST_CANDIDATES;
    if (!this.#walk(json?.parsed ?? content)) this.#hold(PARTLY_INDEXED, bit);
  }

  /** Reads a text in turns, so that `add` finds it known. */
  async readAhead(text: string, turn: Pick<Turn, "isOver" | "pass">): Promise<void> {
    if (this.#known.has(text)) return;
    const keys: (string | undefined)[] = [];
    for (const key of scanText(text)) {
      if (keys.push(key) > MOST_CANDIDATES) break;
      if (turn.isOver) await turn.pass();
    }
    this.#known.set(text, { keys, bits: 0 });
  }

  /** All that was added since the last time. */
  take(): Map<string, number> {
    for (const scalar of this.#met) {
      for (const key of scalar.keys) this.#hold(key, scalar.bits);
      scalar.bits = 0;
    }
    const held = this.#held;
    [this.#held, this.#met] = [new Map(), []];
    if (this.#known.size > MOST_REMEMBERED) this.#known = new Map();
    return held;
  }

  #hold(key: string | undefined, bits: number): void {
    if (key) this.#held.set(key, (this.#held.get(key) ?? 0) | bits);
  }

  /** False once it has met a candidate too many. */
  #walk(content: Json): boolean {
    if (typeof content === "string" || typeof content === "number") return this.#meet(content);
    if (isList(content)) {
      for (const element of content) if (!this.#walk(element)) return false;
      return true;
    }
    if (--this.#candidatesLeft < 0) return false;
    if (!isRecord(content)) return true;
    this.#hold(keyOfRecord(content), this.#bit);
    for (const name in content) if (!this.#meet(name) || !this.#walk(content[name] as Json)) return false;
    return true;
  }

  #meet(written: string | number): boolean {
    let scalar = this.#known.get(written);
    if (!scalar) {
      scalar = { keys: listScalarKeys(written, MOST_CANDIDATES), bits: 0 };
      this.#known.set(written, scalar);
    }
    if (scalar.keys.length > this.#candidatesLeft) {
      for (const key of scalar.keys.slice(0, this.#candidatesLeft)) this.#hold(key, this.#bit);
      return false;
    }
    this.#candidatesLeft -= scalar.keys.length;
    if (scalar.bits === 0) this.#met.push(scalar);
    scalar.bits |= this.#bit;
    return true;
  }
}
