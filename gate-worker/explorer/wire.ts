import { z } from "zod";
import { VIEWS } from "../queries/view.ts";

export const wholeNumber = z
  .string()
  .regex(/^\d{1,15}$/, "It must be a whole number")
  .transform(Number);

export const viewParams = z.object({ view: z.enum(VIEWS) });

/** Strict, since a misspelt `query` would otherwise answer with everything. */
export const question = z.strictObject({
  query: z.string().optional().describe("Such as verdict:block tool:sepa_pay after:2026-10-01"),
  timeZone: z.string().optional().describe("An IANA name, for the query's dates. UTC by default"),
});

export const coverage = z
  .object({ size: z.int(), head: z.int() })
  .describe("The answer is complete for the log's first `size` events, of `head`");

const named = z.looseObject({ id: z.string(), kind: z.enum(["console", "person", "key"]), name: z.string() });

export const row = z.looseObject({
  index: z.int(),
  time: z.string(),
  system: z.string().nullable(),
  run: z.string().nullable(),
  actor: named,
});

export const principalRow = named.extend({
  injections: z.int(),
  bits: z.int(),
  approved: z.int(),
  rejected: z.int(),
  medianSeconds: z.number().nullable(),
});

export const contentItem = z.object({
  name: z.string(),
  commitment: z.string(),
  level: z.string(),
  value: z.object({ state: z.enum(["shown", "hidden", "erased"]), content: z.unknown().optional() }),
});

/** A schema that names a reply's main fields in the OpenAPI document, while the query's own type says what is sent. */
export const reply = (shape: z.ZodRawShape): z.ZodType<unknown, object> =>
  z.looseObject(shape) as z.ZodType<unknown, object>;
