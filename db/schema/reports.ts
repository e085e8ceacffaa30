import { bigint, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { bytea } from "../bytea.ts";

/** Stored reports, encrypted with keys that are in the vault. Each attempt at making a report writes a copy of its own. */
export const reportParts = pgTable(
  "report_parts",
  {
    /** The index of the event that ordered it. */
    report: bigint("report", { mode: "number" }).notNull(),
    copy: text("copy").notNull(),
    part: integer("part").notNull(),
    ciphertext: bytea("ciphertext").notNull(),
  },
  (table) => [primaryKey({ columns: [table.copy, table.part] })],
);
