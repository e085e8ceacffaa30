import { sql } from "drizzle-orm";
import { bigint, boolean, check, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { bytea } from "../bytea.ts";

// The worker writes these from the log, and can empty and rebuild them at any time. See docs/worker.md.

const eventIndex = (name: string) => bigint(name, { mode: "number" });

export const workerPosition = pgTable(
  "worker_position",
  {
    single: boolean("single").primaryKey().default(true),
    version: text("version").notNull(),
    size: eventIndex("size").notNull(),
    state: text("state").notNull(),
    mac: text("mac").notNull(),
  },
  (table) => [check("worker_position_is_one_row", sql`${table.single}`)],
);

/** A stretch of the log. A row that covers a whole period also has a summary, which is read in place of its data. */
export const segmentColumns = () => ({
  first: eventIndex("first").notNull(),
  until: eventIndex("until").primaryKey(),
  data: bytea("data").notNull(),
  mac: text("mac").notNull(),
  summary: bytea("summary"),
  summaryMac: text("summary_mac"),
});

export const termSegments = pgTable("term_segments", segmentColumns());

/** The amounts, accounts and references of a stretch's calls. They are content, so they are encrypted. */
export const paymentSegments = pgTable("payment_segments", {
  first: eventIndex("first").notNull(),
  until: eventIndex("until").primaryKey(),
  data: bytea("data").notNull(),
  /** Of a whole period's amounts. The worker adds them later, and again whenever `data` has changed. */
  sums: bytea("sums"),
});

export const eventLinks = pgTable(
  "event_links",
  { subject: eventIndex("subject").notNull(), type: text("type").notNull(), index: eventIndex("index").notNull() },
  (table) => [primaryKey({ columns: [table.subject, table.type, table.index] })],
);

export const runTallies = pgTable(
  "run_tallies",
  {
    run: text("run").primaryKey(),
    opened: eventIndex("opened").notNull(),
    closed: eventIndex("closed"),
    events: integer("events").notNull(),
    calls: integer("calls").notNull(),
    blocks: integer("blocks").notNull(),
    injections: integer("injections").notNull(),
    bits: integer("bits").notNull(),
  },
  // For a run's short name. The primary key cannot find a prefix unless the database sorts by bytes.
  (table) => [index("run_tallies_prefix").on(table.run.op("text_pattern_ops"))],
);
