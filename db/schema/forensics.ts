import { bigint, index, integer, pgTable, text } from "drizzle-orm/pg-core";
import { segmentColumns } from "./projections.ts";

// Projections, which the worker can empty and rebuild at any time. See docs/forensics.md.

export const dependencySegments = pgTable("dependency_segments", segmentColumns());

export const valueTokens = pgTable(
  "value_tokens",
  {
    block: bigint("block", { mode: "number" }).notNull(),
    level: text("level").notNull(),
    tokens: bigint("tokens", { mode: "bigint" }).array().notNull(),
    holders: integer("holders").array().notNull(),
  },
  (table) => [
    index("value_tokens_by_block").on(table.block),
    // In kB. A short pending list keeps both a search and the commit that merges the list brief.
    index("value_tokens_by_token").using("gin", table.tokens).with({ gin_pending_list_limit: 256 }),
  ],
);
