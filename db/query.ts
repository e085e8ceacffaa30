import { DrizzleQueryError } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import { drizzle, PostgresJsDatabase, PostgresJsPreparedQuery, PostgresJsSession } from "drizzle-orm/postgres-js";
import type { Sql, TransactionSql } from "postgres";

// Drizzle wraps a failure in an error that quotes every parameter and lacks the driver's code. Search tokens and
// ciphertext would reach logs, which no erasure or rotation clears. It has no setting for this.
const { execute } = PostgresJsPreparedQuery.prototype;
PostgresJsPreparedQuery.prototype.execute = function (placeholders) {
  return execute.call(this, placeholders).catch((error) => {
    throw error instanceof DrizzleQueryError ? error.cause : error;
  });
};

const dialect = new PgDialect();

/** Drizzle on the main pool, which from then on parses as `Database.sql` describes. */
export const attachDrizzle = (pool: Sql): PostgresJsDatabase => drizzle(pool);

/** Drizzle on any pool or open transaction, which it leaves as it is. */
export function query(sql: Sql | TransactionSql): PostgresJsDatabase {
  return new PostgresJsDatabase(dialect, new PostgresJsSession(sql as Sql, dialect, undefined), undefined);
}
