import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import type { Sql, TransactionSql } from "postgres";
import { DatabaseError } from "./error.ts";

/** Any number would do, so long as every instance uses the same. */
const MIGRATION_LOCK = 0x666c6f77;

/** Found from the package's root, because this code also runs compiled, from another depth. */
export function readMigrations(): MigrationMeta[] {
  const root = dirname(createRequire(import.meta.url).resolve("flowledger/package.json"));
  return readMigrationFiles({ migrationsFolder: join(root, "db", "migrations") });
}

/**
 * Drizzle's own migrator takes no lock, so two instances that start together would collide. When nothing is missing,
 * this needs no right but to read.
 */
export async function migrate(sql: Sql): Promise<void> {
  const migrations = readMigrations();
  if ((await countApplied(sql, migrations)) === migrations.length) return;
  await sql.begin(async (transaction) => {
    await transaction`select pg_advisory_xact_lock(${MIGRATION_LOCK})`;
    await transaction`create table if not exists migrations (position integer primary key, hash text not null)`;
    const applied = await countApplied(transaction, migrations);
    for (const [position, migration] of migrations.entries()) {
      if (position < applied) continue;
      for (const statement of migration.sql) await transaction.unsafe(statement);
      await transaction`insert into migrations values (${position}, ${migration.hash})`;
    }
  });
}

async function countApplied(sql: Sql | TransactionSql, migrations: readonly MigrationMeta[]): Promise<number> {
  const [{ exists }] = await sql<[{ exists: boolean }]>`select to_regclass('migrations') is not null as exists`;
  const applied = exists ? await sql<{ hash: string }[]>`select hash from migrations order by position` : [];
  if (applied.some(({ hash }, position) => hash !== migrations[position]?.hash)) {
    throw new DatabaseError("unsupported", "The database was set up by a later or different version of Flowledger.");
  }
  return applied.length;
}
