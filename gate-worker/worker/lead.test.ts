import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { POSTGRES } from "../../db/database.testing.ts";
import { openDatabase } from "../../db/open.ts";
import { startPgBouncer, withoutPgBouncer } from "../../db/pgbouncer.testing.ts";
import { loadKeys } from "../../ledger/keys.ts";
import { appendMany, openTestLog } from "../../ledger/log.testing.ts";
import { verifyLog } from "../../ledger/verify.ts";
import { Lead } from "./lead.ts";

describe.skipIf(withoutPgBouncer)("behind PgBouncer in transaction mode", () => {
  let place;
  let pooler;
  const holders = () =>
    place.server.query(
      "select pid, backend_xmin from pg_locks join pg_stat_activity using (pid) where locktype = 'advisory'",
    );

  async function open(url = pooler.url) {
    const database = await openDatabase({ folder: place.folder, url });
    onTestFinished(database.close);
    return database;
  }

  beforeAll(async () => {
    place = await POSTGRES.place();
    pooler = await startPgBouncer(place.url);
  });
  afterAll(async () => {
    pooler.stop();
    await place.destroy();
  });

  test("instances that start together migrate once, and write one log", async () => {
    const databases = await Promise.all([open(), open()]);
    const logs = [];
    for (const database of databases) logs.push(await openTestLog({ database, folder: place.folder }));
    const write = async (log, stream, count) => {
      for (let round = 0; round < 5; round += 1) await appendMany(log, count, stream);
      return (await log.stream(stream)).length;
    };
    const counts = [1, 2, 3, 150];
    const read = await Promise.all(logs.flatMap((log, at) => counts.map((n) => write(log, `run-${at}-${n}`, n))));
    expect(read).toEqual([...counts, ...counts].map((count) => 5 * count));
    for (const log of logs) await log.close();
    const { folder } = place;
    const verified = await verifyLog({ database: databases[0], folder, keys: await loadKeys(folder) });
    expect(verified).toMatchObject({ ok: true, size: 1560 });
  });

  test("one process leads at a time, also beside one that connects directly, and it holds up no vacuum", async () => {
    const databases = [await open(), await open(), await open(place.url)];
    expect(databases.map(({ isPooled }) => isPooled)).toEqual([true, true, false]);
    const leads = databases.map((database) => new Lead(database));
    for (const leader of leads) {
      expect(await leader.take()).toBe(true);
      for (let round = 0; round < 8; round += 1) {
        for (const lead of leads) expect(await lead.take()).toBe(lead === leader);
      }
      expect(await holders()).toMatchObject([{ backend_xmin: null }]);
      await leader.resign();
      expect(await holders()).toEqual([]);
    }
  });

  test("a leader that loses its session leads no longer, and one that dies frees the lock", async () => {
    const databases = [await open(), await open()];
    const [first, second] = databases.map((database) => new Lead(database));
    await first.take();
    await place.server.query(`select pg_terminate_backend(${(await holders())[0].pid}, 5000)`);
    await expect(first.take()).rejects.toThrow();
    expect([await second.take(), await first.take()]).toEqual([true, false]);
    await databases[1].locks.end({ timeout: 0 });
    await expect.poll(() => first.take()).toBe(true);
    await first.resign();
  });

  test("queries are cancelled, as when they take too long, and the pooler outlives that", async () => {
    const { urgent } = await open();
    const sleepers = () => place.server.query("select 1 from pg_stat_activity where wait_event = 'PgSleep'");
    for (const count of [1, 3, 3]) {
      const queries = Array.from({ length: count }, () => urgent`select pg_sleep(60)`);
      const ended = Promise.allSettled(queries);
      await expect.poll(sleepers, { timeout: 20_000 }).toHaveLength(count);
      await Promise.allSettled(queries.map((query) => query.cancel()));
      await ended;
      await expect.poll(sleepers, { timeout: 20_000 }).toEqual([]);
    }
    expect(await urgent`select 1 as one`).toMatchObject([{ one: 1 }]);
  });

  test.each([
    [{ pool_mode: "statement" }, "statement pooling"],
    [{ default_pool_size: 3, query_wait_timeout: 0.3 }, "query_wait_timeout"],
  ])("a pooler set to %o is refused at the start", async (settings, cause) => {
    const other = await startPgBouncer(place.url, settings);
    onTestFinished(other.stop);
    await expect(open(other.url)).rejects.toThrow(new RegExp(`did not let 4 transactions run at once .*${cause}`));
  });
});
