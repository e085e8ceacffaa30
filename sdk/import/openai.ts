import { z } from "zod";
import { anyJson, listBlocks, messageContent } from "./message-content.ts";
import { parseWith, type TraceReader } from "./reader.ts";
import { type RecordedCall, Steps } from "./steps.ts";

const functionCall = z.object({ name: z.string(), arguments: anyJson.optional() });

const toolCall = z.union(
  [
    z.object({ id: z.string().nullish(), function: functionCall }),
    z.object({ id: z.string().nullish(), custom: z.object({ name: z.string(), input: z.string() }) }),
  ],
  "Expected a call with function.name",
);

/** `function_call` and the role `function` are the older form of tool calls. */
const chat = z.object({
  model: z.string().nullish(),
  messages: z.array(
    z.discriminatedUnion("role", [
      z.object({ role: z.enum(["system", "developer", "user"]), content: messageContent }),
      z.object({
        role: z.literal("assistant"),
        tool_calls: z.array(toolCall).nullish(),
        function_call: functionCall.nullish(),
      }),
      z.object({ role: z.literal("tool"), tool_call_id: z.string().nullish(), content: anyJson.optional() }),
      z.object({ role: z.literal("function"), name: z.string(), content: anyJson.optional() }),
    ]),
  ),
});

const recorded = (call: z.infer<typeof toolCall>): RecordedCall =>
  "function" in call
    ? { id: call.id, tool: call.function.name, arguments: call.function.arguments }
    : { id: call.id, tool: call.custom.name, arguments: { input: call.custom.input } };

export const openAiReader: TraceReader = {
  read(transcript) {
    const { model, messages } = parseWith(chat, transcript);
    const steps = new Steps();
    for (const message of messages) {
      switch (message.role) {
        case "assistant": {
          const older = message.function_call ? [{ function: message.function_call }] : [];
          steps.calls([...(message.tool_calls ?? []), ...older].map(recorded));
          break;
        }
        case "tool":
          steps.result({ id: message.tool_call_id }, message.content, false);
          break;
        case "function":
          steps.result({ tool: message.name }, message.content, false);
          break;
        default:
          steps.prompt(message.role === "user" ? "user.prompt" : "system.prompt", listBlocks(message.content));
      }
    }
    return { format: "openai", ...(model && { model }), steps: steps.steps };
  },
};
