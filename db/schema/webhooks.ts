import { sql } from "drizzle-orm";
import { bigint, boolean, check, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";

// Bookkeeping only. A message is built from its leaf, and its address comes from the vault, so no row can forge either.

export const webhookPosition = pgTable(
  "webhook_position",
  {
    single: boolean("single").primaryKey().default(true),
    position: bigint("position", { mode: "number" }).notNull(),
  },
  (table) => [check("webhook_position_is_one_row", sql`${table.single}`)],
);

export const webhookDeliveries = pgTable(
  "webhook_deliveries",
  {
    event: bigint("event", { mode: "number" }).notNull(),
    type: text("type").notNull(),
    state: text("state", { enum: ["waiting", "delivered", "failed", "dropped"] }).notNull(),
    /** In milliseconds: when to try next, or when it was settled. */
    due: bigint("due", { mode: "number" }).notNull(),
    attempts: integer("attempts").notNull().default(0),
    problem: text("problem"),
  },
  (table) => [
    primaryKey({ columns: [table.event, table.type] }),
    index("webhook_deliveries_due").on(table.state, table.due),
  ],
);
