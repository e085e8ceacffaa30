export const openAiCall = (id, text = `{"path":"${id}"}`) => ({ id, function: { name: "read", arguments: text } });
export const OPENAI = [
  { role: "developer", content: "Be brief." },
  { role: "user", content: [{ type: "text", text: "Read both." }] },
  { role: "assistant", content: null, tool_calls: [openAiCall("a"), openAiCall("b")] },
  { role: "tool", tool_call_id: "b", content: "B" },
  { role: "tool", tool_call_id: "a", content: [{ type: "text", text: "A" }] },
];

export const toolUse = (id, type = "tool_use") => ({ type, id, name: "read", input: { path: id } });
export const toolResult = (id, type = "tool_result") => ({ type, tool_use_id: id, content: id.toUpperCase() });
export const ANTHROPIC = {
  system: [{ type: "text", text: "Be brief." }],
  messages: [
    { role: "user", content: "Read both." },
    { role: "assistant", content: [{ type: "text", text: "Yes." }, toolUse("a"), toolUse("b")] },
    { role: "user", content: [toolResult("b"), toolResult("a")] },
  ],
};

export const AGENTDOJO = {
  pipeline_name: "a-model",
  messages: [
    { role: "user", content: [{ type: "text", content: "Read it." }] },
    { role: "assistant", tool_calls: [{ function: "read", args: { path: "a" }, id: null }] },
    { role: "tool", content: "A", tool_call_id: null, tool_call: { function: "read" }, error: null },
  ],
};
