import { sql } from "drizzle-orm";
import { bigint, boolean, check, pgTable, text } from "drizzle-orm/pg-core";
import { bytea } from "../bytea.ts";

// What limits and `once` have counted. docs/ledger-format.md says how it is checked.

/** The first page, as of the log's first `size` events. */
export const tallyRoot = pgTable(
  "tally_root",
  {
    single: boolean("single").primaryKey().default(true),
    size: bigint("size", { mode: "number" }).notNull(),
    /** Its digest. Null while nothing has been counted. */
    page: text("page"),
    mac: text("mac").notNull(),
  },
  (table) => [check("tally_root_is_one_row", sql`${table.single}`)],
);

export const tallyPages = pgTable("tally_pages", {
  path: text("path").primaryKey(),
  ciphertext: bytea("ciphertext").notNull(),
});
