import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import postgres, { type Sql } from "postgres";
import type { Connections } from "./database.ts";
import { startDurablePglite } from "./durable-pglite.ts";
import { socketTo } from "./embedded-socket.ts";
import { lockFolder } from "./folder-lock.ts";
import { embeddedFolder, refuseIfMoved } from "./moved.ts";

const UPKEEP_INTERVAL_MS = 30_000;
/** After each statement of the upkeep, so that the requests which have waited for it are answered before the next. */
const REST_PER_WORK = 4;
const LONGEST_REST_MS = 500;

export async function openEmbedded(folder: string, { toMove = false } = {}): Promise<Connections> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(folder);
  const start = async () => {
    if (!toMove || !existsSync(embeddedFolder(folder))) refuseIfMoved(folder);
    return startDurablePglite(resolve(folder));
  };
  const pglite = await start().catch((error) => {
    unlock();
    throw error;
  });
  // Spelled out so that no PG* variable of the environment applies.
  const session = { user: "postgres", database: "postgres", ssl: false, max: 1, max_lifetime: null, idle_timeout: 0 };
  const options = { ...session, connect_timeout: 0, socket: () => socketTo(pglite), onnotice: () => {} };
  const sql = postgres(options);
  const stopping = new AbortController();
  const upkeep = setInterval(() => keepUp(sql, stopping.signal).catch(process.emitWarning), UPKEEP_INTERVAL_MS).unref();

  async function shutDown(): Promise<void> {
    clearInterval(upkeep);
    stopping.abort();
    await sql.end();
    await pglite.close().finally(unlock);
  }

  let closing: Promise<void> | undefined;
  return { sql, urgent: sql, patient: sql, locks: sql, isPooled: false, close: () => (closing ??= shutDown()) };
}

/** Does the work of the background processes that PGlite lacks: statistics, vacuum, and a bound on the WAL. Raw SQL. */
export async function keepUp(sql: Sql, signal?: AbortSignal): Promise<void> {
  const grown = await sql<{ name: string }[]>`
    select relname as name from pg_class
    where relkind = 'r' and relnamespace = 'public'::regnamespace
      and pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 16`;
  // None is sent until it is awaited. Sent together, they would hold the gate's thread in one stretch.
  const statements = grown.flatMap(({ name }) => [
    // A sample of 3,000 rows. Sorting the usual 30,000 takes most of the upkeep's time.
    sql`set local default_statistics_target = 10; analyze ${sql(name)}`.simple(),
    sql`vacuum ${sql(name)}`,
  ]);
  for (const statement of [...statements, sql`checkpoint`]) {
    if (signal?.aborted) return;
    const started = performance.now();
    await statement;
    const restMs = Math.min(REST_PER_WORK * (performance.now() - started), LONGEST_REST_MS);
    await setTimeout(restMs, undefined, { signal }).catch(() => {});
  }
}
