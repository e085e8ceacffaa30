import { z } from "zod";

export const searchRequest = z.strictObject({
  value: z.string(),
  aboveClearance: z
    .boolean()
    .optional()
    .describe("Also in content above the clearance. That is an event, and shows no content"),
  after: z.int().nonnegative().optional().describe("An earlier answer's `next`"),
});

export type Search = z.infer<typeof searchRequest>;
