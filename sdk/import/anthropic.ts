import { z } from "zod";
import { getField, isList, type Json, type JsonObject } from "../../flow/json.ts";
import { Refusal } from "../../flow/refusal.ts";
import { listBlocks, messageContent } from "./message-content.ts";
import { parseWith, type TraceReader, type Transcript } from "./reader.ts";
import { type RecordedCall, Steps } from "./steps.ts";

const conversation = z.object({
  model: z.string().nullish(),
  system: messageContent,
  messages: z.array(
    z.object({
      role: z.enum(["system", "user", "assistant"]),
      content: messageContent,
      tool_calls: z.null("Expected tool_use blocks: this run mixes two formats").optional(),
    }),
  ),
});

/** By the end of the type, since the model also reads what `server_tool_use` and `mcp_tool_use` return. */
const typeEnds = (block: Json, end: string): boolean => String(getField(block, "type")).endsWith(end);
const isCall = (block: Json): boolean => typeEnds(block, "tool_use");
const isResult = (block: Json): boolean => typeEnds(block, "tool_result");

const isAnthropic = (transcript: Transcript): boolean =>
  "system" in transcript ||
  transcript.messages.some(
    ({ content }) => isList(content) && content.some((block) => isCall(block) || isResult(block)),
  );

const idOf = (id: Json | undefined): string | undefined => (typeof id === "string" ? id : undefined);

function recorded({ id, name, input }: JsonObject): RecordedCall {
  if (typeof name !== "string") throw new Refusal("invalid", "A tool_use block has no name.");
  return { id: idOf(id), tool: name, arguments: input };
}

export const anthropicReader: TraceReader = {
  read(transcript) {
    if (!isAnthropic(transcript)) return undefined;
    const { model, system, messages } = parseWith(conversation, transcript);
    const steps = new Steps();
    steps.prompt("system.prompt", listBlocks(system));
    for (const { role, content } of messages) {
      const blocks = listBlocks(content);
      const calls: RecordedCall[] = [];
      for (const block of blocks) {
        if (isCall(block)) calls.push(recorded(block));
        if (!isResult(block)) continue;
        steps.calls(calls.splice(0));
        steps.result({ id: idOf(block.tool_use_id) }, block.content, block.is_error === true);
      }
      steps.calls(calls);
      // Results arrive inside user messages, and are never the user's words.
      const spoken = blocks.filter((block) => !isResult(block) && !isCall(block));
      if (role !== "assistant") steps.prompt(`${role}.prompt`, spoken);
    }
    return { format: "anthropic", ...(model && { model }), steps: steps.steps };
  },
};
