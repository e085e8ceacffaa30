import { z } from "zod";
import type { Json } from "../json.ts";

/** Traces arrive as parsed JSON, so whatever is present is content; walking it again would only cost time. */
const content = z.unknown().refine((value) => value !== undefined, "Required") as z.ZodType<Json>;

export const traceStepSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("source"),
    source: z.enum(["system.prompt", "user.prompt", "user.attachment"]),
    content,
  }),
  z.strictObject({
    kind: z.literal("calls"),
    /** Sent together. Arguments that were not valid JSON stay the string that the model wrote. */
    calls: z.array(z.strictObject({ tool: z.string(), arguments: content })).min(1),
  }),
  z.strictObject({
    kind: z.literal("result"),
    /** Which call it answers, counting from 0 in the run. */
    call: z.int().nonnegative(),
    content,
    error: z.boolean(),
  }),
]);

/** One recorded run, whatever recorded it. */
export const traceSchema = z.strictObject({
  format: z.enum(["agentdojo", "openai", "anthropic"]),
  model: z.string().max(200).optional(),
  fingerprint: z
    .hash("sha256")
    .optional()
    .describe("A digest of the whole record. With it, this and not the steps says whether the run was imported before"),
  steps: z.array(traceStepSchema),
});

export type Trace = z.infer<typeof traceSchema>;
export type TraceStep = z.infer<typeof traceStepSchema>;
