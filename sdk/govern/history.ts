import { createHash } from "node:crypto";
import { getField, isList, type Json } from "../../flow/json.ts";
import { toContent } from "../client/content.ts";

/** One part of a message, in the form in which the run would have seen it. */
export interface Piece {
  readonly content: Json;
  /** A model produces parts of this kind. Whether this run's model did is for the caller to know. */
  readonly isSpeech: boolean;
}

const PLAIN_OUTPUTS = new Set<Json | undefined>(["text", "json", "error-text", "error-json"]);

function pieceOf(part: Json, isAssistant: boolean): Piece[] {
  const field = (name: string) => getField(part, name) ?? null;
  if (typeof part === "string") return [{ content: part, isSpeech: isAssistant }];
  switch (field("type")) {
    case "text":
    case "reasoning":
      return [{ content: field("text"), isSpeech: isAssistant }];
    case "tool-call":
      return [{ content: { tool: field("toolName"), arguments: field("input") }, isSpeech: isAssistant }];
    case "tool-result": {
      const output = field("output");
      const content = PLAIN_OUTPUTS.has(getField(output, "type")) ? (getField(output, "value") ?? null) : output;
      return [{ content, isSpeech: false }];
    }
    case "tool-approval-request":
      return [];
    default:
      return [{ content: part, isSpeech: false }];
  }
}

/** Bytes are known by their digest: as JSON they would be many times their size. */
function withoutBytes(value: unknown): unknown {
  const bytes = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
  if (bytes instanceof Uint8Array) return { sha256: createHash("sha256").update(bytes).digest("hex") };
  if (Array.isArray(value)) return value.map(withoutBytes);
  if (typeof value !== "object" || value === null || "toJSON" in value) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, withoutBytes(part)]));
}

/** The members of a chat message that are no part of what it says. */
const ENVELOPE = new Set(["role", "content", "id", "tool_call_id", "providerOptions"]);

/** The parts of a message of the AI SDK or of a chat API. Whatever has another shape is one piece, whole. */
export function splitHistory(given: unknown): Piece[] {
  const message = toContent(withoutBytes(given));
  const [role, content] = [getField(message, "role"), getField(message, "content")];
  if (role === undefined || content === undefined) return [{ content: message, isSpeech: false }];
  const others = Object.entries(message as object).filter(([name, member]) => !ENVELOPE.has(name) && member !== null);
  const isSpeech = role === "assistant";
  const parts = (isList(content) ? content : [content]).flatMap((part) => (part ? pieceOf(part, isSpeech) : []));
  const rest = others.length > 0 ? [{ content: Object.fromEntries(others), isSpeech }] : [];
  return [...parts, ...rest].filter((piece) => piece.content !== "");
}
