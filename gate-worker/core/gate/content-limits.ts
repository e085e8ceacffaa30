import { Literal } from "../../../flow/content/exact-json.ts";
import { toContent } from "../../../flow/content/fit.ts";
import { isPortable } from "../../../flow/content/transcribe.ts";
import { computeResult } from "../../../flow/examine/computed.ts";
import type { Evidence } from "../../../flow/examine/trusted-set.ts";
import { isList, type Json } from "../../../flow/json.ts";
import { LIMITS } from "../../../flow/limits.ts";
import { isRefusal, Refusal } from "../../../flow/refusal.ts";
import { valueIn } from "../../../flow/run/state.ts";
import type { Operation } from "../../../flow/wire/operation.ts";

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

/** A list or a record of this size is remembered, since one request can be measured several times. */
const WORTH_REMEMBERING = 16 * 1024;
const sizes = new WeakMap<object, number>();

/** The size of content that may be stored. Refuses what is too large or too deep, or would not be stored as it was sent. */
export function measured(content: Json): number {
  if (typeof content !== "object" || content === null) return count(content, 0, 0);
  const bytes = sizes.get(content) ?? count(content, 0, 0);
  if (bytes >= WORTH_REMEMBERING) sizes.set(content, bytes);
  return bytes;
}

/** The same for a family that has only so much room left. */
export function measureWithin(content: Json, room: number): number {
  const bytes = measured(content);
  if (bytes <= room) return bytes;
  throw new Refusal("limit", "The run would hold more than 256 MiB of content (contentPerRun). Open another.");
}

interface Sized {
  readonly content: Json;
  readonly bytes: number;
}

/** Room for a stand-in or a few, in a run that has none left for the content itself. */
const LEAST_BYTES = 1024;

function tryWithin(content: Json, room: number): Sized | undefined {
  try {
    return { content, bytes: measureWithin(content, room) };
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** The content as it came if the vault and the family can hold that, or else as near as they can. */
export function fitWithin(content: Json, room: number): Sized {
  const fitted = tryWithin(content, room) ?? tryWithin(toContent(requireWalkable(content)), room);
  if (fitted) return fitted;
  const least = toContent(content, LEAST_BYTES);
  return { content: least, bytes: measureWithin(least, room) };
}

export function computeWithin(
  evidence: Evidence,
  operation: Operation,
  operands: readonly number[],
  room: number,
): Sized {
  // These hold all their operands, so one that would be too large is refused before it is built.
  if (["concat", "list", "record"].includes(operation.operation)) {
    const { scope, content } = evidence;
    measured(operands.map((index) => content.structured(valueIn(scope.family, scope.run, index))));
  }
  const content = computeResult(evidence, operation, operands);
  return { content, bytes: measureWithin(content, room) };
}

export function requireRestatable(bytes: number): void {
  if (bytes <= LIMITS.requestBytes) return;
  throw new Refusal("limit", "The values that are passed by handle add up to more than 8 MiB (requestBytes).");
}

/** A diff that replaces a whole list holds it twice, with a mark on each line. */
const MOST_FILE_BYTES = 3 * LIMITS.listBytes;

export function requireFile(text: string): string {
  if (textBytes(text) > MOST_FILE_BYTES) throw new Refusal("limit", "The change is too large to store (listBytes).");
  return text;
}

export const isStorable = (content: Json): boolean => tryWithin(content, LIMITS.valueBytes) !== undefined;

/** Refuses content that is too deep even to be given back, or to have a stand-in made for it at little cost. */
export function requireWalkable(content: Json, depth = 0): Json {
  if (typeof content !== "object" || content === null) return content;
  if (depth > LIMITS.requestNesting) {
    throw new Refusal("limit", `A value nests deeper than ${LIMITS.requestNesting} (requestNesting).`);
  }
  for (const part of Object.values(content)) requireWalkable(part, depth + 1);
  return content;
}
