import { z } from "zod";
import { getField, type Json, type JsonObject } from "../../flow/json.ts";

export const anyJson = z.custom<Json>();

const block = z.custom<JsonObject>(
  (value) => typeof getField(value as Json, "type") === "string",
  "Expected a block with a type",
);

/** A text, or blocks of several types. */
export const messageContent = z.union([z.string(), z.array(block)], "Expected a text or a list of blocks").nullish();

export type MessageContent = z.infer<typeof messageContent>;

export const listBlocks = (content: MessageContent): readonly JsonObject[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

/** AgentDojo names a text block's text `content`. */
export function blockText(block: Json): string | undefined {
  const type = getField(block, "type");
  const text = getField(block, "text") ?? getField(block, "content");
  return (type === "text" || type === "input_text") && typeof text === "string" ? text : undefined;
}
