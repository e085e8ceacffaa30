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

export const feedRequest = z.strictObject({
  rows: z
    .array(z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])))
    .describe("All of the list's rows, each with its cells by column"),
});

export const feedReply = z.object({
  version: index.describe("The version of the tree that is now in force"),
  rows: index.describe("How many rows the list now has"),
  applied: z.object({ adds: index, changes: index, removes: index }).describe("The rows that took no signature"),
  waiting: z
    .object({ proposal: index, status: z.enum(["open", "rejected"]), adds: index, removes: index, url: z.string() })
    .nullable()
    .describe("The rest of the load, which is not in force until people sign it"),
});
export type FeedReply = z.infer<typeof feedReply>;
