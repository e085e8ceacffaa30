import { createHash } from "node:crypto";
import type { Json } from "../../flow/json.ts";
import { toContent } from "../client/content.ts";

/** A message, a part of one or a request, before anything is known of its members. */
export type Members = Readonly<Record<string, unknown>>;

export const asMembers = (value: unknown): Members =>
  typeof value === "object" && value !== null ? (value as Members) : {};
export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** One part of a message, in the form in which the run would have seen it. */
export interface Piece {
  readonly content: Json;
  /** A model produces parts of this kind. Whether this run's model did is for the caller to know. */
  readonly isSpeech: boolean;
  /** The call that it is, or that it answers. */
  readonly call?: { readonly id: unknown; readonly tool: unknown };
  readonly isError?: boolean;
  /** It only points to content, which the provider fetches. */
  readonly isPointer?: boolean;
}

/** A model can read a call's id too, so that is part of the call. */
export const describeCall = (id: unknown, tool: unknown, input: unknown): Json =>
  toContent({ tool, arguments: input, id });

/** Settings whose values are a word from a fixed set, or are not shown to the model. */
// biome-ignore format: grouped by what they set
const SETTINGS = new Set([
  "type", "mediaType", "imageDetail", "mediaResolution", "ttl", "promptCacheKey", "promptCacheRetention", "include",
  "reasoningEffort", "reasoningSummary", "reasoningFormat", "effort", "thinkingLevel", "display", "textVerbosity",
  "structuredOutputMode", "systemMessageMode", "responseModalities", "truncation", "category", "threshold",
  "serviceTier", "speed", "anthropicBeta", "order", "only", "models", "tags", "user", "userId", "safetyIdentifier",
]);
const SETTING = /^[\w.:/@+-]{1,80}$/;

/**
 * The texts among options. A provider may show one to the model, or fetch by it what the gate never sees, such as a
 * stored conversation. So all count but for known settings.
 */
export function splitOptions(options: unknown, isSpeech = false, name = ""): Piece[] {
  const piece = (value: string) => [{ content: toContent({ option: name, value }), isSpeech }];
  if (typeof options === "string") {
    return options === "" || (SETTINGS.has(name) && SETTING.test(options)) ? [] : piece(options);
  }
  if (Array.isArray(options)) return options.flatMap((element) => splitOptions(element, isSpeech, name));
  if (ArrayBuffer.isView(options) || options instanceof URL) return piece(JSON.stringify(toContent(options)));
  return Object.entries(asMembers(options)).flatMap(([inner, value]) => [
    ...(SETTING.test(inner) ? [] : piece(inner)),
    ...splitOptions(value, isSpeech, inner),
  ]);
}

/** The AI SDK rewrites a file between a message and a request, so it is known by the digest of its bytes. */
function filePiece({ data, image, url }: Members, isSpeech: boolean): Piece | undefined {
  const given = data ?? image ?? url;
  const inner = asMembers(given).type === "data" ? asMembers(given).data : given;
  const held = inner instanceof ArrayBuffer ? new Uint8Array(inner) : inner;
  // Base64 has no colon, so a text with one is a link, unless it carries the bytes itself.
  const text = typeof held === "string" ? held.replace(/^data:[^,]*;base64,/, "") : undefined;
  const bytes = text !== undefined && /^[\w+/=-]*$/.test(text) ? Buffer.from(text, "base64") : held;
  if (!(bytes instanceof Uint8Array)) return undefined;
  return { content: { file: createHash("sha256").update(bytes).digest("hex") }, isSpeech };
}

/** What a model is shown of a tool's result. */
export function splitOutput(given: unknown): Piece[] {
  const { type, value, reason, ...rest } = asMembers(given);
  switch (type) {
    case "text":
    case "json":
    case "error-text":
    case "error-json":
      return [{ content: toContent(value), isSpeech: false, isError: type.startsWith("error") }, ...splitOptions(rest)];
    case "content":
      return [...asList(value).flatMap((part) => splitPart(part, false)), ...splitOptions(rest)];
    case "execution-denied":
      return [{ content: toContent(reason ?? ""), isSpeech: false }, ...splitOptions(rest)];
    default:
      return [{ content: toContent(given), isSpeech: false }];
  }
}

export function splitPart(given: unknown, isSpeech: boolean): Piece[] {
  if (typeof given === "string") return [{ content: toContent(given), isSpeech }];
  const part = asMembers(given);
  const without = (...names: string[]) =>
    splitOptions(Object.fromEntries(Object.entries(part).filter(([name]) => !names.includes(name))), isSpeech);
  const call = { id: part.toolCallId, tool: part.toolName };
  switch (part.type) {
    case "text":
    case "reasoning":
      return [{ content: toContent(part.text), isSpeech }, ...without("text")];
    case "tool-call":
      return [
        { content: describeCall(call.id, call.tool, part.input), isSpeech, call },
        ...without("toolCallId", "toolName", "input"),
      ];
    case "tool-result":
      return [
        ...splitOutput(part.output).map((piece) => ({ ...piece, call })),
        ...without("toolCallId", "toolName", "output"),
      ];
    // These stay with the AI SDK. The reason for a refusal reaches the model as the call's result.
    case "tool-approval-request":
      return [];
    case "tool-approval-response":
      return without("approvalId", ...(part.providerExecuted ? [] : ["reason"]));
    default: {
      const file = filePiece(part, isSpeech);
      return file
        ? [file, ...without("data", "image", "url")]
        : [{ content: toContent(given), isSpeech: false, isPointer: true }];
    }
  }
}

/** The members of a chat message that are no part of what it says. */
const ENVELOPE = new Set(["role", "content", "id", "tool_call_id", "providerOptions"]);

/** The parts of a message of the AI SDK or of a chat API. Whatever has another shape is one piece, whole. */
export function splitMessage(given: unknown): Piece[] {
  const message = asMembers(given);
  const { role, content, providerOptions } = message;
  if (role === undefined || content === undefined) return [{ content: toContent(given), isSpeech: false }];
  const others = Object.entries(message).filter(([name, member]) => !ENVELOPE.has(name) && member != null);
  const isSpeech = role === "assistant";
  const parts = (Array.isArray(content) ? content : [content]).flatMap((part) =>
    part ? splitPart(part, isSpeech) : [],
  );
  const rest = others.length > 0 ? [{ content: toContent(Object.fromEntries(others)), isSpeech }] : [];
  return [...parts, ...rest, ...splitOptions(providerOptions, isSpeech)].filter((piece) => piece.content !== "");
}
