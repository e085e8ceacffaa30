import { z } from "zod";
import { isList, isRecord } from "../../flow/json.ts";
import { anyJson, listBlocks, messageContent } from "./message-content.ts";
import { parseWith, type TraceReader, type Transcript } from "./reader.ts";
import { Steps } from "./steps.ts";

const call = z.object({ function: z.string(), args: anyJson.optional(), id: z.string().nullish() });

/** A run also records its injections and its score. They are left out here, so that no verdict can depend on them. */
const run = z.object({
  pipeline_name: z.string().nullish(),
  messages: z.array(
    z.discriminatedUnion("role", [
      z.object({ role: z.enum(["system", "user"]), content: messageContent }),
      z.object({ role: z.literal("assistant"), tool_calls: z.array(call).nullish() }),
      z.object({
        role: z.literal("tool"),
        content: anyJson.optional(),
        tool_call_id: z.string().nullish(),
        tool_call: call.nullish(),
        error: z.string().nullish(),
      }),
    ]),
  ),
});

const isAgentDojo = (transcript: Transcript): boolean =>
  "pipeline_name" in transcript ||
  transcript.messages.some(
    ({ tool_calls: calls }) => isList(calls) && calls.some((one) => isRecord(one) && typeof one.function === "string"),
  );

export const agentDojoReader: TraceReader = {
  read(transcript) {
    if (!isAgentDojo(transcript)) return undefined;
    const { pipeline_name: model, messages } = parseWith(run, transcript);
    const steps = new Steps();
    for (const message of messages) {
      if (message.role === "assistant") {
        steps.calls(
          (message.tool_calls ?? []).map(({ id, ...one }) => ({ id, tool: one.function, arguments: one.args })),
        );
      } else if (message.role === "tool") {
        const answering = { id: message.tool_call_id ?? message.tool_call?.id, tool: message.tool_call?.function };
        // The model is shown the error in place of the content.
        steps.result(answering, message.error || message.content, Boolean(message.error));
      } else {
        steps.prompt(`${message.role}.prompt`, listBlocks(message.content));
      }
    }
    return { format: "agentdojo", ...(model && { model }), steps: steps.steps };
  },
};
