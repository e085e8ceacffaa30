import { setTimeout } from "node:timers/promises";
import { type PostgresOptions, serveCluster, type TestPostgres } from "./postgres.testing.ts";
import { newClusterFolder, runProgram } from "./postgres-programs.testing.ts";

export interface TestStandby extends TestPostgres {
  /** It goes on receiving the primary's log, but its readers see nothing new. */
  pauseReplay(): Promise<void>;
  resumeReplay(): Promise<void>;
  /** Waits until its readers see all that the primary has committed. */
  catchUp(): Promise<void>;
  /** Waits until it has replayed all that it holds, when it has no primary to hear from. */
  finishReplay(): Promise<void>;
  /** Makes it a primary that waits for no standby. */
  promote(): Promise<void>;
}

const PATIENCE_MS = 60_000;

/** A streaming copy of `primary`. With `synchronous`, the primary acknowledges no commit that the copy lacks. */
export async function startStandby(
  primary: TestPostgres,
  options: PostgresOptions & { readonly synchronous?: boolean } = {},
): Promise<TestStandby> {
  const folder = newClusterFolder(options.parent);
  const source = ["-h", "127.0.0.1", "-p", String(primary.port), "-U", "postgres"];
  await runProgram("pg_basebackup", folder, [...source, "-R", "-c", "fast", "--no-sync", "--no-manifest"]);
  // By default it would leave a primary that has restarted waiting for five seconds.
  const settings = { wal_retrieve_retry_interval: "100ms", ...options.settings };
  const standby = await serveCluster(folder, { ...options, settings });
  if (options.synchronous) {
    await waitForStandbys(primary, "*");
    await until(primary, "exists (select from pg_stat_replication where sync_state = 'sync')");
  }

  return Object.assign(standby, {
    async pauseReplay() {
      await standby.query("select pg_wal_replay_pause()");
      await until(standby, "pg_get_wal_replay_pause_state() = 'paused'");
    },
    async resumeReplay() {
      await standby.query("select pg_wal_replay_resume()");
    },
    async catchUp() {
      const [row] = await primary.query("select pg_current_wal_flush_lsn() as position");
      await until(standby, `pg_last_wal_replay_lsn() >= '${row?.position}'`);
    },
    finishReplay: () =>
      until(standby, "exists (select from pg_stat_activity where wait_event = 'RecoveryRetrieveRetryInterval')"),
    async promote() {
      await waitForStandbys(standby, "");
      await standby.query("select pg_promote(wait => false)");
      await until(standby, "not pg_is_in_recovery()");
    },
  });
}

async function waitForStandbys(server: TestPostgres, names: string): Promise<void> {
  await server.query(`alter system set synchronous_standby_names = '${names}'`);
  await server.query("select pg_reload_conf()");
}

async function until(server: TestPostgres, condition: string): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await server.query(`select ${condition} as holds`))[0]?.holds) {
    if (Date.now() > deadline) throw new Error(`This never came to hold: ${condition}`);
    await setTimeout(20);
  }
}
