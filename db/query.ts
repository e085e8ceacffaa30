import { PgDialect } from "drizzle-orm/pg-core";
import { PostgresJsDatabase, PostgresJsSession } from "drizzle-orm/postgres-js";
import type { Sql, TransactionSql } from "postgres";

const dialect = new PgDialect();

/** Drizzle on any pool or open transaction. `drizzle()` takes only a pool, and changes how that pool parses. */
export function query(sql: Sql | TransactionSql): PostgresJsDatabase {
  return new PostgresJsDatabase(dialect, new PostgresJsSession(sql as Sql, dialect, undefined), undefined);
}
