import type { PostgresJsDatabase } from "drizzle-orm/postgres-js";
import type { Sql } from "postgres";

/** The embedded database has one connection: never use a pool from inside a transaction, and keep transactions short. */
export interface Database {
  /** Shared with Drizzle, so `bigint` and timestamps come back as strings, and JSON parameters go in as text. */
  readonly sql: Sql;
  readonly drizzle: PostgresJsDatabase;
  /** Connections kept for the ledger, which slow queries cannot use up, and whose queries fail within seconds. */
  readonly urgent: Sql;
  /** One connection with no time limit, for migrations. */
  readonly patient: Sql;
  /** Connections that are reserved to hold a lock, so that long duties leave `sql` to the queries. */
  readonly locks: Sql;
  /** A pooler such as PgBouncer stands in between, so nothing of a session may outlast its transaction. */
  readonly isPooled: boolean;
  /** On a server: how many commits on `urgent` have stopped waiting for a synchronous standby. */
  readonly standbyWaits?: { readonly cancelled: number } | undefined;
  readonly embedded: boolean;
  close(): Promise<void>;
}

export type Connections = Omit<Database, "drizzle" | "embedded">;
