import type { Json } from "../../flow/json.ts";
import { LIMITS } from "../../flow/limits.ts";
import { Refusal } from "../../flow/refusal.ts";

function textBytes(text: string): number {
  if (!text.isWellFormed())
    throw new Refusal("invalid", "A text holds half of a surrogate pair, which is not Unicode.");
  return Buffer.byteLength(text);
}

function bytesOf(content: Json, depth: number): number {
  if (typeof content === "string") return textBytes(content);
  if (typeof content === "number" && Math.abs(content) > Number.MAX_SAFE_INTEGER) {
    throw new Refusal("invalid", "A number is beyond 2^53 and would be rounded. Send it as a string.");
  }
  if (typeof content !== "object" || content === null) return String(content).length;
  if (depth >= LIMITS.nesting) throw new Refusal("limit", `A value nests deeper than ${LIMITS.nesting} (nesting).`);
  const isList = Array.isArray(content);
  let bytes = 2;
  for (const [name, member] of Object.entries(content)) {
    bytes += (isList ? 1 : textBytes(name) + 4) + bytesOf(member, depth + 1);
  }
  return bytes;
}

/** The size of content that may be stored. Refuses what is too large or too deep, or would not be stored as it was sent. */
export function measured(content: Json): number {
  const bytes = bytesOf(content, 0);
  if (bytes > LIMITS.valueBytes) throw new Refusal("limit", "A value is larger than 4 MiB (valueBytes).");
  return bytes;
}
