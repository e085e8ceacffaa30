import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import postgres from "postgres";
import { faultyLinkTo } from "../../db/faulty-link.testing.ts";
import { MIGRATION_LOCK, readMigrations } from "../../db/migrate.ts";
import { flowledger } from "../cli.testing.ts";
import { stored } from "../format-1/read.ts";
import type { Disk } from "./disk.ts";
import type { Fault, Round } from "./fault.ts";
import { until } from "./patience.ts";
import { ProductProcess } from "./product-process.ts";

const { size: STORED_EVENTS } = JSON.parse(readFileSync(stored("expected.json"), "utf8"));

/** How many migrations are applied, and a digest of all that the first release stored of its log. */
const STATE = `select (select count(*)::int from migrations) as applied, md5(
  (select string_agg((index, seq, stream, hash, seal, leaf)::text, '' order by index) from events where index < ${STORED_EVENTS}) ||
  (select string_agg((first, count, ciphertext)::text, '' order by first) from vault where first < ${STORED_EVENTS})) as rows`;

/** A small log is migrated too quickly to aim at, so it stops once: after so many changes of the schema, or else in its commit. */
const stopAfter = (changes: number) => `
  create schema stop; create sequence stop.changes; create sequence stop.stops;
  create function stop.once() returns void language sql as 'select pg_sleep(2) where nextval(''stop.stops'') = 1';
  create function stop.at_change() returns event_trigger language plpgsql security definer as
    'begin if nextval(''stop.changes'') = ${changes} then perform stop.once(); end if; end';
  create function stop.at_commit() returns trigger language plpgsql security definer as
    'begin perform stop.once(); return null; end';
  create constraint trigger stop after insert on migrations initially deferred for each row execute function stop.at_commit();
  create event trigger stop on ddl_command_end execute function stop.at_change();`;

/**
 * `serve` upgrades the first release's ledger, in a database beside the one that is under load. After the kill it must
 * be migrated wholly or not at all, and the next start must finish the job.
 */
const killMigration =
  (kill: (round: Round, server: ProductProcess) => Promise<unknown>): Fault =>
  async (round) => {
    const { cluster, dice, strike, count } = round;
    const url = await cluster.primary.createDatabase();
    const ask = async (statement: string) => (await cluster.primary.query(statement, url))[0];
    const owner = postgres(url, { max: 1 });
    await owner.unsafe(readFileSync(stored("database.sql"), "utf8")).finally(owner.end);
    const before = await ask(STATE);
    const migrations = readMigrations();
    const statements = migrations.slice(before.applied).flatMap((migration) => migration.statements);
    await ask(stopAfter(dice.chance(0.25) ? 0 : 1 + dice.below(statements.length)));

    const folder = mkdtempSync(join(dirname(round.place.folder), "upgraded-"));
    const disk = { path: folder } as Disk;
    cpSync(stored("data"), folder, { recursive: true });
    const link = await faultyLinkTo(url);
    const args = ["serve", "--port", "0"];
    const server = new ProductProcess({ name: "the upgraded server", args, disk, links: [link] });
    try {
      const starting = server.start().catch(() => {});
      await until("the migration", () => ask("select from pg_stat_activity where wait_event = 'PgSleep'"));
      strike();
      await kill(round, server);
      await starting;
      // Postgres goes on with the statement of a client that has died, and that may be its commit.
      await until("the migration to end", () => ask(`select where pg_try_advisory_lock(${MIGRATION_LOCK})`));
      const cut = await ask(STATE);
      if (![before.applied, migrations.length].includes(cut.applied)) throw new Error("It was half migrated.");
      count(cut.applied === before.applied ? "migrations undone" : "migrations committed unseen");

      await server.start();
      await server.end("SIGTERM");
      const after = await ask(STATE);
      if (after.applied !== migrations.length) throw new Error("The next start did not migrate it.");
      if (cut.rows !== before.rows || after.rows !== before.rows) throw new Error("The migration changed the log.");
      const { status, stdout, stderr } = await flowledger({ folder, url }, ["verify"]);
      if (status !== 0) throw new Error(`The migrated log does not verify: ${stdout}${stderr}`);
    } finally {
      await server.end("SIGKILL");
      link.close();
      rmSync(folder, { recursive: true });
    }
    await cluster.primary.query(`drop database ${new URL(url).pathname.slice(1)} with (force)`);
  };

export const killMigratingServer = killMigration((_, server) => server.end("SIGKILL"));

export const killMigratingPostgres = killMigration(({ cluster: { primary } }) => primary.kill().then(primary.start));
