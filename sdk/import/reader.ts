import type { z } from "zod";
import type { Trace } from "../../flow/content/trace.ts";
import type { JsonObject } from "../../flow/json.ts";
import { Refusal } from "../../flow/refusal.ts";

/** One recorded run. */
export type Transcript = JsonObject & { readonly messages: readonly JsonObject[] };

export interface TraceReader {
  /** Undefined if the transcript is not in this reader's format. Throws a `Refusal` if it is, and is faulty. */
  read(transcript: Transcript): Trace | undefined;
}

export function parseWith<Shape>(schema: z.ZodType<Shape>, transcript: Transcript): Shape {
  const { data, error } = schema.safeParse(transcript);
  if (!error) return data;
  const [issue] = error.issues;
  throw new Refusal(
    "invalid",
    `${issue?.path.join(".")}: ${issue?.message.replace("Invalid discriminator value. ", "")}`,
  );
}
