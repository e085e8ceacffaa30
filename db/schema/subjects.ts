import { bigint, integer, pgTable, primaryKey } from "drizzle-orm/pg-core";
import { bytea } from "../bytea.ts";

/** Where each word is in the vault, encrypted. It can be emptied at any time. See docs/retention.md. */
export const subjectIndex = pgTable(
  "subject_index",
  {
    segment: bigint("segment", { mode: "number" }).notNull(),
    bucket: integer("bucket").notNull(),
    data: bytea("data").notNull(),
  },
  (table) => [primaryKey({ columns: [table.segment, table.bucket] })],
);
