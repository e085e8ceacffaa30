import { existsSync } from "node:fs";
import * as ai6 from "ai";
import { MockLanguageModelV3 } from "ai/test";

/** CI installs it, and CONTRIBUTING.md says how. */
const hasAi7 = existsSync(new URL("../../.ci/ai-7/node_modules/ai", import.meta.url));

export const VERSIONS = [
  { version: 6, ai: ai6, Mock: MockLanguageModelV3 },
  ...(hasAi7 ? [{ version: 7, ...(await import("../../.ci/ai-7/index.js")) }] : []),
];

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

let calls = 0;

export const call = (toolName, input = {}, more = {}) => ({
  type: "tool-call",
  toolCallId: `call_${calls++}`,
  toolName,
  input: typeof input === "string" ? input : JSON.stringify(input),
  ...more,
});

export const text = (said, more = {}) => ({ type: "text", text: said, ...more });

function toChunks({ text: said, ...part }, at) {
  if (part.type === "tool-call") {
    const { toolCallId: id, toolName, providerExecuted, input } = part;
    return [
      { type: "tool-input-start", id, toolName, providerExecuted },
      { type: "tool-input-delta", id, delta: input },
      { type: "tool-input-end", id },
      part,
    ];
  }
  if (said === undefined) return [part];
  const [id, { type, providerMetadata }] = [String(at), part];
  const deltas = said.split(/(?= )/).map((delta) => ({ type: `${type}-delta`, id, delta }));
  return [{ type: `${type}-start`, id }, ...deltas, { type: `${type}-end`, id, providerMetadata }];
}

/** A model that gives these replies in turn, and then "Done". Each is a list of parts, or a function of the request. */
export function modelOf({ Mock }, replies) {
  const left = [...replies];
  const reply = (request) => {
    const next = left.shift() ?? [text("Done")];
    const content = typeof next === "function" ? next(request) : next;
    const unified = content.some(({ type }) => type === "tool-call") ? "tool-calls" : "stop";
    return { content, finishReason: { unified, raw: undefined }, usage, warnings: [] };
  };
  return new Mock({
    doGenerate: async (request) => reply(request),
    async doStream(request) {
      const { content, finishReason } = reply(request);
      return { stream: ReadableStream.from([...content.flatMap(toChunks), { type: "finish", finishReason, usage }]) };
    },
  });
}

/** `generateText` or `streamText` to its end. Gives its steps, and the messages that a host would store. */
export async function answer({ ai }, isStreamed, options) {
  const settings = { stopWhen: ai.stepCountIs(9), ...options };
  const chunks = [];
  const result = isStreamed ? ai.streamText({ ...settings, onError() {} }) : await ai.generateText(settings);
  for await (const chunk of result.fullStream ?? []) {
    if (chunk.type === "error") throw chunk.error;
    chunks.push(chunk);
  }
  const steps = await result.steps;
  const messages = (await result.responseMessages) ?? (await result.response).messages;
  return { steps, chunks, messages: JSON.parse(JSON.stringify(messages)) };
}
