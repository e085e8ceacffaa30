import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stdSerializers } from "pino";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { DATABASES, EMBEDDED, POSTGRES, withoutPostgres } from "./database.testing.ts";
import { keepUp } from "./embedded.ts";
import { readMigrations } from "./migrate.ts";
import { openDatabase } from "./open.ts";
import { query } from "./query.ts";
import { texts } from "./schema/ledger.ts";

describe.each(DATABASES)("on $name", ({ create }) => {
  let test;
  let sql;
  beforeAll(async () => {
    test = await create();
    sql = test.database.sql;
  });
  afterAll(() => test.destroy());

  it("refuses to update, delete or truncate events", async () => {
    await sql`insert into events values (0, 0, 's', '', '', '{}')`;
    for (const statement of ["update events set leaf = ''", "delete from events", "truncate events cascade"]) {
      await expect(sql.unsafe(statement)).rejects.toThrow("append-only");
    }
  });

  it("keeps pipelined queries apart when some fail", async () => {
    const queries = [1, 0, 2, 0, 5].map((divisor) => sql`select 10 / ${divisor}::int as quotient`);
    const results = await Promise.allSettled([...queries, sql`select nothing(${1})`, sql`select 7 as quotient`]);
    const seen = results.map((result) => result.value?.[0].quotient ?? result.reason.code);
    expect(seen).toEqual([10, "22012", 5, "22012", 2, "42883", 7]);
  });

  it("fails a query through Drizzle with the driver's error, which quotes no parameter", async () => {
    const { drizzle } = test.database;
    const insert = (queries) => queries.insert(texts).values(["x", "x"].map((digest) => ({ digest, text: "private" })));
    for (const run of [() => insert(drizzle), () => drizzle.transaction(insert), () => insert(query(sql))]) {
      const error = await run().catch((error) => error);
      expect(error.code).toBe("23505");
      expect(JSON.stringify(stdSerializers.err(error))).not.toContain("private");
    }
  });

  it("commits all of a batch or none", async () => {
    const insert = (digest) => sql`insert into texts values (${digest}, ${"é".repeat(200_000)})`;
    await expect(sql.batch([insert("a"), insert("a"), insert("b")])).rejects.toMatchObject({ code: "23505" });
    await sql.batch([insert("c"), insert("d")]);
    const rows = await test.database.drizzle.select().from(texts);
    expect(rows.map(({ digest, text }) => [digest, text.length])).toEqual([
      ["c", 200_000],
      ["d", 200_000],
    ]);
  });
});

describe("the embedded database", () => {
  let test;
  beforeAll(async () => {
    test = await EMBEDDED.create();
  });
  afterAll(() => test.destroy());

  it("syncs to the disk at every commit", async () => {
    const syncs = vi.spyOn(fs, "fdatasyncSync");
    onTestFinished(() => syncs.mockRestore());
    for (let count = 1; count <= 10; count += 1) {
      syncs.mockClear();
      await test.database.sql`insert into texts values (${String(count)}, '')`;
      expect(syncs).toHaveBeenCalled();
    }
  });

  it("has one opener at a time", async () => {
    await expect(openDatabase(test)).rejects.toMatchObject({ name: "DatabaseError", code: "locked" });
  });

  it("is not migrated for a check that only reads", async () => {
    const folder = fs.mkdtempSync(join(tmpdir(), "flowledger-"));
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    await expect(openDatabase({ folder, readsOnly: true })).rejects.toThrow("a check changes nothing");
    await expect(openDatabase({ folder, readsOnly: true })).rejects.toThrow("a check changes nothing");
  });

  it("gathers statistics on tables that have grown", async () => {
    const { sql } = test.database;
    await sql`insert into texts select 'n' || n, '' from generate_series(1, 10000) n`;
    await keepUp(sql);
    const [{ reltuples }] = await sql`select reltuples from pg_class where relname = 'texts'`;
    expect(reltuples).toBeGreaterThanOrEqual(10_000);
    const [{ bounds }] = await sql`
      select max(array_length(histogram_bounds, 1)) as bounds from pg_stats where tablename = 'texts'`;
    expect(bounds).toBe(11);
  });

  it("starts afresh after a first start that was cut short", async () => {
    const folder = fs.mkdtempSync(join(tmpdir(), "flowledger-"));
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    fs.mkdirSync(join(folder, "database"));
    fs.writeFileSync(join(folder, "database", "PG_VERSION"), "");
    fs.writeFileSync(join(folder, "database.unfinished"), "");
    const database = await openDatabase({ folder });
    expect(await database.sql`select from events`).toHaveLength(0);
    await database.close();
  });
});

it.skipIf(withoutPostgres)(
  "migrates a server once for instances that start together, and says what is wrong",
  async () => {
    const place = await POSTGRES.place();
    onTestFinished(place.destroy);
    const databases = await Promise.all([openDatabase(place), openDatabase(place), openDatabase(place)]);
    expect(await databases[0].sql`select from migrations`).toHaveLength(readMigrations().length);
    await databases[0].sql`insert into migrations values (1000, 'of a later version')`;
    await Promise.all(databases.map((database) => database.close()));
    await expect(openDatabase(place)).rejects.toMatchObject({ code: "unsupported" });
    await place.server.stop();
    await expect(openDatabase(place)).rejects.toMatchObject({ code: "unreachable" });
  },
);
