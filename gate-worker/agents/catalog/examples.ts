import { z } from "zod";
import { parseYaml } from "../../../flow/content/parse.ts";
import { CHECKS } from "../../../flow/events/call.ts";
import { Refusal } from "../../../flow/refusal.ts";

const sourceStep = z.strictObject({ source: z.string(), content: z.json().optional() });

const callStep = z.strictObject({
  call: z.string(),
  arguments: z.record(z.string(), z.json()).default({}),
  expect: z.enum(["allow", "block", ...CHECKS]),
  result: z.json().optional(),
});

const example = z.strictObject({
  name: z.string(),
  steps: z
    .array(
      z.union(
        [sourceStep, callStep],
        "Expected `source` and `content`, or `call` and an `expect` such as allow or block",
      ),
    )
    .refine((steps) => steps.some((step) => "call" in step), "An example needs a call"),
});

const examplesFile = z.strictObject({
  lists: z.record(z.string(), z.string()).default({}),
  examples: z.array(example).min(1),
});

export type Example = z.infer<typeof example>;
export type Examples = z.infer<typeof examplesFile>;

/** Where the examples of the policy at a path are. */
export const examplesPathFor = (policyPath: string): string => `${policyPath.replace(/\.flow$/, "")}.examples.yaml`;

export function parseExamples(text: string): Examples {
  const { data, error } = examplesFile.safeParse(parseYaml(text));
  if (error) throw new Refusal("invalid", z.prettifyError(error));
  return data;
}
