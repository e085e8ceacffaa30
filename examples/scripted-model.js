import { MockLanguageModelV3 } from "ai/test";

/** @typedef {string | { tool: string, input: object }[]} Reply Text, or calls. */
/** @typedef {Parameters<MockLanguageModelV3["doGenerate"]>[0]} Request */

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

/**
 * Stands in for a model, so that nothing here needs an account. Any model of the AI SDK can take its place.
 * @param {(request: Request) => Reply} script
 */
export function scriptedModel(script) {
  return new MockLanguageModelV3({
    modelId: "scripted",
    async doGenerate(request) {
      const reply = script(request);
      if (typeof reply === "string") {
        const content = [{ type: /** @type {const} */ ("text"), text: reply }];
        return { content, finishReason: { unified: "stop", raw: undefined }, usage, warnings: [] };
      }
      const content = reply.map(({ tool, input }) => ({
        type: /** @type {const} */ ("tool-call"),
        toolCallId: crypto.randomUUID(),
        toolName: tool,
        input: JSON.stringify(input),
      }));
      return { content, finishReason: { unified: "tool-calls", raw: undefined }, usage, warnings: [] };
    },
  });
}

/**
 * What the tools have answered so far, as text.
 * @param {Request} request
 */
export function toolResults({ prompt }) {
  return prompt
    .flatMap((message) => (message.role === "tool" ? message.content : []))
    .flatMap((part) => (part.type === "tool-result" && "value" in part.output ? [part.output.value] : []))
    .map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
}
