import { getField, isRecord, type Json, type JsonObject } from "../../../flow/json.ts";
import { recordsAt } from "../../../sdk/models/item.ts";
import { isCall } from "../../../sdk/models/openai-responses.ts";
import { type Ending, type Notice, placeParts, writeArguments } from "./protocol.ts";

function withArguments(call: JsonObject, given: Json): JsonObject {
  if (call.type === "function_call") return { ...call, arguments: writeArguments(given) };
  if (call.type === "custom_tool_call") return { ...call, input: getField(given, "input") ?? "" };
  return { ...call, ...(isRecord(given) && given) };
}

const toMessage = ({ id, text }: Notice): JsonObject => ({
  type: "message",
  id,
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text, annotations: [] }],
});

export function rewriteResponse(reply: JsonObject, { calls, notice, usage }: Ending): JsonObject {
  const output = placeParts(recordsAt(reply, "output"), isCall, withArguments, calls, notice && toMessage(notice));
  return { ...reply, output, ...(usage && { usage }) };
}
