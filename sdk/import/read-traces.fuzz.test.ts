import { expect, test } from "vitest";
import { fuzz, mangled, mangledJson } from "../../e2e/fuzz.testing.ts";
import { traceSchema } from "../../flow/content/trace.ts";
import { readTraces } from "./read-traces.ts";
import { AGENTDOJO, ANTHROPIC, OPENAI } from "./transcripts.testing.ts";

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
