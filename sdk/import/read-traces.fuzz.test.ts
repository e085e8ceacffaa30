import { expect, test } from "vitest";
import { attempt, fuzz, mangled, mangledJson } from "../../e2e/fuzz.testing.ts";
import { traceSchema } from "../../flow/content/trace.ts";
import { readTraces } from "./read-traces.ts";
import { AGENTDOJO, ANTHROPIC, OPENAI, openAiCall } from "./transcripts.testing.ts";

const RUNS = [{ model: "a-model", messages: OPENAI }, ANTHROPIC, AGENTDOJO];

function read(text) {
  try {
    for (const trace of readTraces(text)) expect(traceSchema.safeParse(trace).error?.issues).toBeUndefined();
  } catch (error) {
    // The reader puts the place in the file before any error, and that must not dress up a fault of ours.
    if (error.cause instanceof TypeError || error.cause instanceof RangeError) throw error.cause;
    throw error;
  }
}

test("any text is refused, or gives runs that the gate's API takes", () =>
  fuzz(mangled(JSON.stringify(RUNS), OPENAI.map((message) => JSON.stringify(message)).join("\n")), read));

test("and so does any JSON", () => fuzz(mangledJson(...RUNS), read, 3));

test("calls that are never answered do not slow those that follow", async () => {
  const calls = Array.from({ length: 20_000 }, (_, id) => openAiCall(`${id}`));
  const turns = calls.map((call) => ({ role: "assistant", tool_calls: [call] }));
  expect(await attempt(() => readTraces(JSON.stringify(turns)))).toMatchObject({ isTaken: true });
  expect(() => readTraces(JSON.stringify([{ role: "assistant", tool_calls: calls }]))).toThrow("at most 1000 calls");
});
