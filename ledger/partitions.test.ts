import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { DATABASES, narrowPartitions } from "../db/database.testing.ts";
import { grantServerRights } from "../db/grants.ts";
import { migrate, readMigrations } from "../db/migrate.ts";
import { connect, openDatabase } from "../db/open.ts";
import { keepPartitions, listPartitions } from "../db/partitions.ts";
import { asRole, POSTGRES_BIN } from "../db/postgres.testing.ts";
import { loadKeys } from "./keys.ts";
import { append, appendMany, draft, openTestLog } from "./log.testing.ts";
import { insertEvents, selectNewest, selectStream } from "./store/events.ts";
import { chooseMarked, STRETCH_EVENTS } from "./store/stream-marks.ts";
import { verifyLog } from "./verify.ts";

const WIDTH = 100;
const ANY = Number.MAX_SAFE_INTEGER;
const indexes = (leaves) => leaves.map((leaf) => leaf.entry?.index ?? leaf.index);
const leafAt = (index, stream, seq) => ({ entry: { index, stream, seq }, text: "{}", hash: "00".repeat(32) });

const keep = (log, content, stream = "run-kept") =>
  log.write({ decide: (transaction) => transaction.append(draft(stream, transaction.commit(content))) });

test("a stream's first event in each stretch gets a mark, as does one whose predecessor is unknown", () => {
  const newest = { newestIndex: (stream) => ({ near: STRETCH_EVENTS, far: STRETCH_EVENTS - 1 })[stream] };
  const streams = ["near", "far", "far", "new", "new", "unknown", "near", "near"];
  const seqs = [1, 1, 2, 0, 1, 7, 2, 3];
  const first = 2 * STRETCH_EVENTS - 6;
  const leaves = streams.map((stream, at) => leafAt(first + at, stream, seqs[at]));
  expect(indexes(chooseMarked(leaves, newest)).map((index) => index - first)).toEqual([1, 3, 5, 6]);
});

// One log goes through these in order.
describe.each(DATABASES)("a log in partitions, on $name", ({ name, create }) => {
  let place;
  let sql;
  let log;
  const verify = async (database = place.database) =>
    verifyLog({ database, folder: place.folder, keys: await loadKeys(place.folder) });

  beforeAll(async () => {
    place = await create();
    ({ sql } = place.database);
    await narrowPartitions(sql, WIDTH);
    log = await openTestLog(place);
  });
  afterAll(() => log.close().finally(place.destroy));

  test("refuses the whole of a write that has no partition, and takes it once there is one", async () => {
    await append(log, draft("run-ended"), draft("run-ended", {}, "closed"), draft("reporter"));
    await keep(log, "early");
    await expect(appendMany(log, WIDTH)).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining('no partition of relation "events"'),
    });
    expect(await sql`select from events union all select from stream_marks where stream = 'run-1'`).toHaveLength(4);

    await keepPartitions(sql, WIDTH / 2 - 1);
    expect(await listPartitions(sql, "events")).toEqual(["events_0"]);
    await keepPartitions(sql, 2.5 * WIDTH);
    expect(await listPartitions(sql, "vault")).toEqual(["vault_0", "vault_100", "vault_200", "vault_300"]);
    await appendMany(log, 2 * WIDTH);
    await keep(log, "late");
    expect(await verify()).toMatchObject({ ok: true, size: 205 });
  });

  test("reads streams and content across them, and lets no ended stream begin again in a later one", async () => {
    await log.close();
    log = await openTestLog(place);
    const kept = await log.stream("run-kept");
    const content = await log.content(kept.map(({ entry }) => ({ at: entry.index, commitment: entry.body })));
    expect([...content.values()].map((opening) => opening.content)).toEqual(["early", "late"]);
    expect(indexes(await log.streamTail("run-1", 3, WIDTH + 2))).toEqual([99, 100, 101]);

    // After a snapshot, a new instance knows nothing of the streams that ended before it.
    await keepPartitions(sql, 2400);
    await appendMany(log, 2100);
    await append(log, draft());
    await log.close();
    log = await openTestLog(place);
    await expect(append(log, draft("run-ended"))).rejects.toMatchObject({ code: "stream-ended" });
    expect(await append(log, draft("reporter"))).toMatchObject([{ entry: { seq: 1 } }]);
  });

  test("lets not even the owner change, empty, detach or drop one by mistake", async () => {
    await keepPartitions(sql, 0);
    for (const table of ["events", "events_0", "events_200", "stream_marks"]) {
      for (const statement of [`update ${table} set seq = 0`, `delete from ${table}`, `truncate ${table} cascade`]) {
        await expect(sql.unsafe(statement), statement).rejects.toThrow("append-only");
      }
    }
    for (const table of ["events", "vault"]) {
      await expect(sql.unsafe(`alter table ${table} detach partition ${table}_200`)).rejects.toThrow("foreign key");
      await expect(sql.unsafe(`drop table ${table}_200`)).rejects.toThrow("other objects depend on it");
    }
  });

  if (name === "embedded") return;

  test("gains one from the server's role beside a commit and a reader, and that role can only read it", async () => {
    await place.server.query("create role server login");
    await sql`alter default privileges grant all on tables to server`;
    await grantServerRights(sql, "server");
    const server = await openDatabase({ ...place, url: asRole(place.url, "server") });
    onTestFinished(server.close);
    await sql.begin(async (commit) => {
      await commit`lock table head, events, vault, stream_marks in row exclusive mode`;
      await server.sql.begin(async (adding) => {
        await keepPartitions(adding, 2500);
        await keep(log, "meanwhile");
        expect(await log.stream("run-kept")).toHaveLength(3);
      });
    });
    expect(await server.sql`select from events_2500, vault_2500`).toHaveLength(0);
    for (const statement of [
      "delete from vault_2500",
      "insert into events_2500 table events",
      "delete from partition_pins",
      "select add_partitions('events', 9000, 100, 2600, null)",
    ]) {
      await expect(server.sql.unsafe(statement), statement).rejects.toMatchObject({ code: "42501" });
    }
  });

  test("shows a stream's newest events, whatever marks the server's role adds", async () => {
    const url = await place.server.createDatabase();
    const database = await openDatabase({ ...place, url });
    onTestFinished(database.close);
    const other = await openTestLog({ database, folder: join(place.folder, "other") });
    onTestFinished(other.close);
    await appendMany(other, 6);
    await database.sql`insert into stream_marks values ('run-1', 2, 70000), ('run-1', 3, -70000)`;
    expect(indexes(await other.streamTail("run-1", 9, 5))).toEqual([0, 1, 2, 3, 4]);
  });

  test("is dumped by the server's role, and restored with its guards", async () => {
    const [url, file] = [await place.server.createDatabase(), join(place.folder, "dump")];
    execFileSync(join(POSTGRES_BIN, "pg_dump"), ["-Fc", "-f", file, asRole(place.url, "server")]);
    execFileSync(join(POSTGRES_BIN, "pg_restore"), ["--single-transaction", "-d", url, file]);
    const restored = await openDatabase({ ...place, url: asRole(url, "server") });
    onTestFinished(restored.close);
    expect(await verify(restored)).toMatchObject({ ok: true, size: log.head.size });
    await keepPartitions(restored.sql, 2600);
    await expect(place.server.query("truncate events_2600 cascade", url)).rejects.toThrow("append-only");
    await expect(place.server.query("alter table events detach partition events_0", url)).rejects.toThrow("foreign");
  });

  test("of an earlier schema keeps its files and rights, and a stream is then read from its own partitions", async () => {
    const connections = await connect({ ...place, url: await place.server.createDatabase() });
    onTestFinished(connections.close);
    const { sql } = connections;
    const migrations = readMigrations();
    const before = migrations.findIndex(({ statements }) => statements.join().includes("PARTITION BY"));
    await migrate(sql, migrations.slice(0, before));
    const old = [0, 1, STRETCH_EVENTS + 5, 3 * STRETCH_EVENTS];
    await sql`
      insert into events select index, seq - 1, 'long', '', '', '{}'
      from unnest(${old}::bigint[]) with ordinality event (index, seq)`;
    await sql`grant select on events to server`;
    const [{ file }] = await sql`select pg_relation_filenode('events') as file`;

    const told = [];
    const cutShort = (what) => {
      if (what.includes("attaching")) throw new Error("Cut short.");
    };
    await expect(migrate(sql, migrations, cutShort)).rejects.toThrow("Cut short.");
    expect(await migrate(sql, migrations, (_, done) => done !== undefined && told.push(done))).toBeGreaterThan(0);
    expect(told).toEqual([0, STRETCH_EVENTS, 2 * STRETCH_EVENTS + 5, 3 * STRETCH_EVENTS + 1]);
    expect(
      await sql`select pg_relation_filenode('events_0') as file, has_table_privilege('server', 'events', 'select') as may`,
    ).toEqual([{ file, may: true }]);

    const later = [2, 2, 9].map((partition, at) => partition * 2 ** 24 + at);
    await keepPartitions(sql, 12 * 2 ** 24);
    const secrets = { current: { sealBlocks: () => Buffer.alloc(16), secret: { number: 1 } } };
    for (const [at, index] of later.entries()) {
      await insertEvents({ secrets }, sql, [leafAt(index, "long", old.length + at)], new Set());
    }
    const all = [...old, ...later].reverse();
    const read = async (limit, index = ANY, seq = ANY) =>
      indexes(await selectStream({ sql }, "long", { index, seq }, limit));
    expect([await read(100), await read(2), await read(2, later[1]), await read(9, ANY, 3)]).toEqual([
      all,
      all.slice(0, 2),
      all.slice(2, 4),
      all.slice(4),
    ]);
    const probed = await sql.begin(async (sql) => {
      const scans = () =>
        sql`select relname, seq_scan + idx_scan as scans from pg_stat_xact_user_tables order by relid`;
      const earlier = await scans();
      await selectStream({ sql }, "long", { index: ANY, seq: ANY }, 100);
      expect(indexes(await selectNewest({ sql }, ["long", "none"], ANY))).toEqual([all[0]]);
      return (await scans()).filter((row, at) => row.scans !== earlier[at].scans).map(({ relname }) => relname);
    });
    expect(probed.sort()).toEqual(["events_0", `events_${9 * 2 ** 24}`, `events_${2 * 2 ** 24}`, "stream_marks"]);
  });
});
