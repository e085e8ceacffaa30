import type { Sql, TransactionSql } from "postgres";

// Raw SQL throughout: Drizzle has no words for partitions.

/**
 * Makes the partitions that a log of `size` events needs now or soon, and guards those in use against being detached.
 * It runs with the owner's rights, and takes no lock that a commit or a reader waits for.
 */
export async function keepPartitions(sql: Sql | TransactionSql, size: number): Promise<void> {
  await sql`select keep_partitions(${size})`;
}

/** Oldest first. A table that is not partitioned has none. */
export async function listPartitions(sql: Sql | TransactionSql, table: string): Promise<string[]> {
  const rows = await sql<{ name: string }[]>`
    select relname as name from pg_inherits join pg_class on pg_class.oid = inhrelid
    where inhparent = quote_ident(${table})::regclass order by length(relname), relname`;
  return rows.map(({ name }) => name);
}
