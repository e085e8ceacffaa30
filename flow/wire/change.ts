import { z } from "zod";
import { MOST_EVIDENCE } from "../events/change.ts";
import { index } from "../events/scalars.ts";

export const treeReply = z.object({
  version: index,
  files: z.record(z.string(), z.string()).describe("Each file that this key may read, by its path"),
  erased: z.array(z.string()),
});

export const proposalRequest = z.strictObject({
  base: index.describe("The version of the tree that the diff is against"),
  diff: z.string().describe("A unified diff"),
  evidence: z.array(index).max(MOST_EVIDENCE).default([]).describe("The ledger events that call for it"),
  summary: z.string().max(500).default(""),
});
export type Proposing = z.output<typeof proposalRequest>;

export const proposalReply = z.object({
  proposal: index,
  direction: z.enum(["widens", "narrows", "neutral"]),
  url: z.string(),
});

const seen = { count: index, events: z.array(index).describe("The latest of them") };

export const retrospectiveReply = z.object({
  version: index,
  repeatedApprovals: z
    .array(z.object({ tool: z.string(), argument: z.string(), value: z.string(), ...seen }))
    .describe("Values that were signed for three times or more, and never rejected"),
  unusedRules: z.array(z.object({ line: index, text: z.string(), calls: index })),
  undeclaredTools: z.array(z.object({ tool: z.string(), arguments: z.array(z.string()), ...seen })),
});
export type Retrospective = z.infer<typeof retrospectiveReply>;
