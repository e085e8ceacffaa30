import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import postgres, { type Sql } from "postgres";
import { withDatabase, withServices } from "../cli/data-folder.ts";
import { startPostgres, type TestPostgres } from "../db/postgres.testing.ts";
import { startServer } from "../e2e/cli.testing.ts";
import type { Services } from "../gate-worker/core/services.ts";
import { Connection } from "./connection.ts";

export interface Ledger {
  readonly folder: string;
  readonly url: string;
}

export interface Server {
  readonly url: string;
  readonly pid: number;
  stop(): Promise<unknown>;
}

/** Works on a ledger in this process, while no server holds it. */
export function onLedger<Result>(
  { folder, url }: Ledger,
  work: (services: Services) => Promise<Result>,
  clock = Date.now,
): Promise<Result> {
  return withDatabase(folder, (database) => withServices({ folder, database, clock }, work), url);
}

/** A Postgres of its own with fsync on, and all that is started on it. */
export class Stage {
  readonly #postgres: TestPostgres;
  readonly #scratch = mkdtempSync(join(tmpdir(), "flowledger-bench-"));
  readonly #cleanUps: (() => unknown)[] = [];

  static async with<Result>(work: (stage: Stage) => Promise<Result>): Promise<Result> {
    const stage = new Stage(await startPostgres());
    try {
      return await work(stage);
    } finally {
      for (const cleanUp of stage.#cleanUps.reverse()) await cleanUp();
      await stage.#postgres.destroy();
      rmSync(stage.#scratch, { recursive: true, force: true });
    }
  }

  private constructor(server: TestPostgres) {
    this.#postgres = server;
  }

  afterwards(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  /** An empty database and data folder. */
  async ledger(): Promise<Ledger> {
    return { folder: mkdtempSync(join(this.#scratch, "data-")), url: await this.#postgres.createDatabase() };
  }

  /** The built `flowledger serve`, whole, as a user starts it. */
  async serve(ledger: Ledger): Promise<Server> {
    const { url = "", pid = 0, stop } = await startServer(ledger);
    this.afterwards(stop);
    return { url, pid, stop };
  }

  sql({ url }: Ledger, max = 1): Sql {
    const sql = postgres(url, { max, onnotice: () => {} });
    this.afterwards(() => sql.end());
    return sql;
  }

  async connections(url: string, key: string, count: number): Promise<Connection[]> {
    const connections = await Promise.all(Array.from({ length: count }, () => Connection.open(url, key)));
    for (const connection of connections) this.afterwards(() => connection.close());
    return connections;
  }
}

/** Waits for the server's worker to reach the head, so that its backlog slows no baseline. */
export async function workerCaughtUp(sql: Sql): Promise<void> {
  const isBehind = () => sql`select from head where size > coalesce((select size from worker_position), 0)`;
  while ((await isBehind()).length > 0) await setTimeout(50);
}

export interface Rates {
  /** Until the last answer. */
  readonly answered: number;
  /** Until the worker has caught up too: what can be kept up for good. */
  readonly checked: number;
}

/** `burst` gives its own rate. */
export async function ratesOf(sql: Sql, burst: () => Promise<number>): Promise<Rates> {
  const start = performance.now();
  const answered = await burst();
  const elapsed = performance.now() - start;
  await workerCaughtUp(sql);
  return { answered, checked: (answered * elapsed) / (performance.now() - start) };
}
