import { randomBytes } from "node:crypto";
import postgres from "postgres";
import { type PostgresProcess, runPostgres } from "./postgres-process.testing.ts";
import { newCluster } from "./postgres-programs.testing.ts";

export { POSTGRES_BIN } from "./postgres-programs.testing.ts";

/** It can log in, owns its databases, and has no other right. So every test shows that the product needs no more. */
const OWNER = "managed";

/** The same database, as another role. */
export const asRole = (url: string, role: string): string => url.replace(/(?<=\/\/)[^@/]+/, role);

export interface PostgresOptions {
  /** Where its folder is made. By default, among the temporary files. */
  readonly parent?: string;
  readonly port?: number;
  /** As in postgresql.conf. */
  readonly settings?: Record<string, string>;
}

export interface TestPostgres extends PostgresProcess {
  /** Makes an empty database and returns its URL, which is that of its owner. */
  createDatabase(): Promise<string>;
  /** The URL of the same database on this server. */
  urlOf(databaseUrl: string): string;
  /** Runs one statement as the superuser, on a connection of its own, in the given database or else in none of the test's. */
  query(statement: string, databaseUrl?: string): Promise<Record<string, unknown>[]>;
}

/** A real server with fsync on, on loopback, in a temporary folder. */
export async function startPostgres(options: PostgresOptions = {}): Promise<TestPostgres> {
  return serveCluster(await newCluster(options.parent), options);
}

export async function serveCluster(folder: string, options: PostgresOptions): Promise<TestPostgres> {
  const server = await runPostgres(folder, options);
  const urlNamed = (database: string) => `postgres://${OWNER}@127.0.0.1:${server.port}/${database}`;

  const urlOf = (databaseUrl: string) => databaseUrl.replace(/(?<=@)[^/]+/, `127.0.0.1:${server.port}`);

  function query(statement: string, databaseUrl = urlNamed("postgres")) {
    const sql = postgres(asRole(urlOf(databaseUrl), "postgres"), { max: 1, onnotice: () => {} });
    return sql.unsafe(statement).finally(() => sql.end());
  }

  return Object.assign(server, {
    query,
    urlOf,
    async createDatabase() {
      const name = `test_${randomBytes(4).toString("hex")}`;
      await query(`do $$ begin create role ${OWNER} login;
        exception when duplicate_object or unique_violation then null; end $$`);
      await query(`create database ${name} owner ${OWNER}`);
      return urlNamed(name);
    },
  });
}
