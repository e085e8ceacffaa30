import { asRecord, getField, isList, isRecord, type Json, type JsonObject } from "../../../flow/json.ts";
import { listAt, recordsAt } from "../../../sdk/models/item.ts";
import { type Ending, writeArguments } from "./protocol.ts";

const callWith = (called: Json | undefined, given: Json): JsonObject => ({
  ...asRecord(called),
  arguments: writeArguments(given),
});

function withArguments(call: JsonObject, given: Json): JsonObject {
  const { function: called, custom, ...rest } = call;
  if (isRecord(custom)) return { ...rest, custom: { ...custom, input: getField(given, "input") ?? "" } };
  return { ...rest, function: callWith(called, given) };
}

function withNotice(content: Json | undefined, text: string): Json {
  return isList(content)
    ? [...content, { type: "text", text }]
    : `${typeof content === "string" ? content : ""}${text}`;
}

export function rewriteChat(reply: JsonObject, { calls, notice, usage }: Ending): JsonObject {
  let at = 0;
  const choices = recordsAt(reply, "choices").map((choice, position) => {
    const { tool_calls: _, function_call: older, ...message } = asRecord(choice.message);
    const kept = listAt(choice.message, "tool_calls").flatMap((call) => {
      const given = calls[at++];
      return given === undefined ? [] : [withArguments(asRecord(call), given)];
    });
    const given = older ? calls[at++] : undefined;
    const hasLostCalls = kept.length === 0 && given === undefined && /_calls?$/.test(String(choice.finish_reason));
    return {
      ...choice,
      message: {
        ...message,
        ...(notice && position === 0 && { content: withNotice(message.content, notice.text) }),
        ...(kept.length > 0 && { tool_calls: kept }),
        ...(given !== undefined && { function_call: callWith(older, given) }),
      },
      ...(hasLostCalls && { finish_reason: "stop" }),
    };
  });
  return { ...reply, choices, ...(usage && { usage }) };
}
