import { sql } from "drizzle-orm";
import { bigint, boolean, check, index, integer, pgTable, primaryKey, smallint, text, uuid } from "drizzle-orm/pg-core";
import { bytea } from "../bytea.ts";

// docs/ledger-format.md says what each table holds and how it is checked. Read them through the log, never directly.

const count = (name: string) => bigint(name, { mode: "number" }).notNull();

/** The number of the secret that a row is under. Format 1 had only the first. */
export const secretNumber = (name = "secret") => smallint(name).notNull().default(1);

// Drizzle has no words for partitions. `events` and `vault` are partitioned by their primary keys, and each partition
// of `events` has a unique index on stream and seq. See the migration `partitions`.

export const events = pgTable("events", {
  index: count("index").primaryKey(),
  seq: count("seq"),
  stream: text("stream").notNull(),
  hash: bytea("hash").notNull(),
  seal: bytea("seal").notNull(),
  leaf: text("leaf").notNull(),
  secret: secretNumber(),
});

/** Says where in the log a stream's events are, so that reading it asks only those partitions. */
export const streamMarks = pgTable(
  "stream_marks",
  { stream: text("stream").notNull(), seq: count("seq"), index: count("index") },
  (table) => [primaryKey({ name: "stream_marks_stream_seq", columns: [table.stream, table.seq] })],
);

export const head = pgTable(
  "head",
  {
    single: boolean("single").primaryKey().default(true),
    origin: text("origin").notNull(),
    size: count("size"),
    root: bytea("root").notNull(),
    mac: bytea("mac").notNull(),
    keyCheck: bytea("key_check").notNull(),
    secret: secretNumber(),
    /** Rows under a secret before this one are refused. */
    oldestSecret: secretNumber("oldest_secret"),
  },
  (table) => [check("head_is_one_row", sql`${table.single}`)],
);

export const treeNodes = pgTable(
  "tree_nodes",
  { level: smallint("level").notNull(), index: count("index"), hash: bytea("hash").notNull() },
  (table) => [primaryKey({ columns: [table.level, table.index] })],
);

export const vault = pgTable("vault", {
  first: count("first").primaryKey(),
  count: integer("count").notNull(),
  ciphertext: bytea("ciphertext").notNull(),
  secret: secretNumber(),
  layout: smallint("layout").notNull().default(1),
});

/** Refers to one row of each partition that has any, so that Postgres refuses to detach it. */
export const partitionPins = pgTable("partition_pins", {
  name: text("name").primaryKey(),
  index: bigint("index", { mode: "number" }).references(() => events.index),
  first: bigint("first", { mode: "number" }).references(() => vault.first),
});

/** The seals that a rotation made for the events from `first` on, joined. */
export const seals = pgTable("seals", {
  first: count("first").primaryKey(),
  secret: smallint("secret").notNull(),
  seals: bytea("seals").notNull(),
});

export const texts = pgTable("texts", { digest: text("digest").primaryKey(), text: text("text").notNull() });

export const idempotencyKeys = pgTable(
  "idempotency_keys",
  {
    key: bytea("key").primaryKey(),
    first: count("first"),
    count: integer("count").notNull(),
    request: bytea("request").notNull(),
    mac: bytea("mac").notNull(),
    secret: secretNumber(),
    /** In milliseconds of the log's time. Null if the row lasts as long as the log. */
    expires: bigint("expires", { mode: "number" }),
    /** Whether the key says when it was made. Null in a row of format 1. */
    dated: boolean("dated"),
  },
  (table) => [index("idempotency_keys_expires").on(table.expires)],
);

/** What is left of an expired idempotency key whose request nothing else would refuse: 16 bytes of its hash. */
export const spentKeys = pgTable("spent_keys", { key: uuid("key").primaryKey(), secret: secretNumber() });

export const streamSnapshot = pgTable(
  "stream_snapshot",
  {
    single: boolean("single").primaryKey().default(true),
    size: count("size"),
    heads: text("heads").notNull(),
    mac: bytea("mac").notNull(),
  },
  (table) => [check("stream_snapshot_is_one_row", sql`${table.single}`)],
);
