import { Literal } from "../../../flow/content/exact-json.ts";
import { isPortable } from "../../../flow/content/transcribe.ts";
import { isList, type Json } from "../../../flow/json.ts";
import { LIMITS } from "../../../flow/limits.ts";
import { isRefusal, Refusal } from "../../../flow/refusal.ts";

/** Most texts are names and short fields, for which two calls into Node cost more than looking. */
function isShortAscii(text: string): boolean {
  if (text.length > 64) return false;
  for (let at = 0; at < text.length; at += 1) if (text.charCodeAt(at) > 0x7f) return false;
  return true;
}

function textBytes(text: string): number {
  if (isShortAscii(text)) return text.length;
  if (!text.isWellFormed())
    throw new Refusal("invalid", "A text holds half of a surrogate pair, which is not Unicode.");
  return Buffer.byteLength(text);
}

function scalarBytes(content: string | number | boolean | null | Literal): number {
  if (typeof content === "string") return textBytes(content);
  if (content instanceof Literal || (typeof content === "number" && !isPortable(content))) {
    throw new Refusal("invalid", "A number is beyond 2^53 and would be rounded. Send it as a string.");
  }
  return String(content).length;
}

/** Adds to the bytes counted so far, and stops at the limit: a value can hold one large part many times over. */
function count(content: Json, depth: number, counted: number): number {
  let bytes = counted;
  if (typeof content !== "object" || content === null || content instanceof Literal) bytes += scalarBytes(content);
  else if (depth >= LIMITS.nesting)
    throw new Refusal("limit", `A value nests deeper than ${LIMITS.nesting} (nesting).`);
  else if (isList(content)) for (const element of content) bytes = count(element, depth + 1, bytes + 1);
  else
    for (const name of Object.keys(content))
      bytes = count(content[name] ?? null, depth + 1, bytes + textBytes(name) + 4);
  if (bytes > LIMITS.valueBytes) throw new Refusal("limit", "A value is larger than 4 MiB (valueBytes).");
  return bytes;
}

/** The size of content that may be stored. Refuses what is too large or too deep, or would not be stored as it was sent. */
export const measured = (content: Json): number => count(content, 0, 0);

/** A diff that replaces a whole list holds it twice, with a mark on each line. */
const MOST_FILE_BYTES = 3 * LIMITS.listBytes;

export function requireFile(text: string): string {
  if (textBytes(text) > MOST_FILE_BYTES) throw new Refusal("limit", "The change is too large to store (listBytes).");
  return text;
}

export function isStorable(content: Json): boolean {
  try {
    return measured(content) >= 0;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** Refuses content that is too deep even to be given back, or to have a stand-in made for it at little cost. */
export function requireWalkable(content: Json, depth = 0): Json {
  if (typeof content !== "object" || content === null) return content;
  if (depth > LIMITS.requestNesting) {
    throw new Refusal("limit", `A value nests deeper than ${LIMITS.requestNesting} (requestNesting).`);
  }
  for (const part of Object.values(content)) requireWalkable(part, depth + 1);
  return content;
}
