import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import postgres, { type Sql, type TransactionSql } from "postgres";
import type { Database } from "./database.ts";
import { readMigrations } from "./migrate.ts";
import { openDatabase } from "./open.ts";
import { keepPartitions } from "./partitions.ts";
import { POSTGRES_BIN, startPostgres, type TestPostgres } from "./postgres.testing.ts";

/** What `openDatabase` takes, for a database that holds nothing yet. */
export interface TestPlace {
  readonly url?: string;
  /** A temporary data folder. */
  readonly folder: string;
  /** Removes the folder and the server. Close what is open first. */
  destroy(): Promise<void>;
  /** To stop and start. Each place has its own. */
  readonly server?: TestPostgres;
}

export interface TestDatabase extends TestPlace {
  readonly database: Database;
  /** Empties every table and gives a new data folder, at far less cost than a new database. */
  reset(): Promise<{ database: Database; folder: string }>;
}

export interface DatabaseKind {
  readonly name: "embedded" | "postgres";
  /** For a test that opens the database itself, or in another process. */
  place(): Promise<TestPlace>;
  /** Opened and migrated. Its `destroy` also closes it. */
  create(): Promise<TestDatabase>;
}

export const EMBEDDED = kind("embedded", async (folder) => {
  cpSync(await embeddedTemplate(), folder, { recursive: true });
  return {};
});

export const POSTGRES = kind("postgres", async () => {
  const server = await startPostgres();
  return { server, url: await server.createDatabase() };
});

/** For `describe.skipIf`. In CI nothing is skipped, so the tests fail where Postgres is missing. */
export const withoutPostgres = POSTGRES_BIN === undefined && !process.env.CI;
if (withoutPostgres) console.warn("Skipped: the tests on a Postgres server, which is not installed.");

/** For `describe.each(DATABASES)("on $name", ({ create }) => …)`. */
export const DATABASES = withoutPostgres ? [EMBEDDED] : [EMBEDDED, POSTGRES];

function kind(name: DatabaseKind["name"], prepare: (folder: string) => Promise<Partial<TestPlace>>): DatabaseKind {
  async function place(): Promise<TestPlace> {
    const folder = mkdtempSync(join(tmpdir(), "flowledger-"));
    const prepared = await prepare(folder);
    async function destroy() {
      await prepared.server?.destroy();
      rmSync(folder, { recursive: true, force: true });
    }
    return { ...prepared, folder, destroy };
  }

  async function create(): Promise<TestDatabase> {
    const where = await place();
    const database = await openDatabase(where);
    return {
      ...where,
      database,
      async reset() {
        await emptyTables(database);
        return { database, folder: mkdtempSync(join(where.folder, "data-")) };
      },
      destroy: () => database.close().finally(where.destroy),
    };
  }

  return { name, place, create };
}

/** Works as an insider would, with the triggers off. On a server that takes the superuser, whom the product never has. */
export async function asInsider(database: Database, work: (sql: TransactionSql) => Promise<unknown>): Promise<void> {
  const { host, port, database: name, user } = database.sql.options;
  const url = `postgres://postgres@${host.map((each, at) => `${each}:${port[at]}`)}/${name}`;
  const sql = database.embedded ? database.sql : postgres(url, { max: 1, prepare: false, onnotice: () => {} });
  const working = sql.begin(async (transaction) => {
    await transaction.unsafe(`set local session_replication_role = replica; set local role ${user}`);
    await work(transaction);
  });
  await working.finally(() => database.embedded || sql.end());
}

export function withoutTriggers(database: Database, statements: string): Promise<void> {
  return asInsider(database, (sql) => sql.unsafe(statements));
}

/** Gives an empty log partitions of a few events each, with room for `size`, so that a test can fill several. */
export async function narrowPartitions(sql: Sql, width: number, size = 0): Promise<void> {
  for (const table of ["events", "vault"]) {
    await sql.unsafe(`alter table ${table} detach partition ${table}_0; drop table ${table}_0`);
  }
  await sql.unsafe(`create or replace function partition_width() returns bigint language sql stable return ${width}`);
  await keepPartitions(sql, size);
}

async function emptyTables(database: Database): Promise<void> {
  const tables = await database.sql`
    select quote_ident(tablename) as name from pg_tables where schemaname = 'public' and tablename <> 'migrations'`;
  await withoutTriggers(database, tables.map(({ name }) => `delete from ${name};`).join(""));
}

/** PGlite's first start takes seconds, so it is made once for each version of the schema, and copied. */
async function embeddedTemplate(): Promise<string> {
  const hashes = readMigrations().map(({ hash }) => hash);
  const cache = fileURLToPath(new URL("../node_modules/.cache/flowledger/", import.meta.url));
  const template = join(cache, createHash("sha256").update(hashes.join()).digest("hex"));
  if (existsSync(template)) return template;
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "new-"));
  await (await openDatabase({ folder })).close();
  if (existsSync(template)) rmSync(folder, { recursive: true });
  else renameSync(folder, template);
  return template;
}
