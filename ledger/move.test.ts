import { existsSync, renameSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { EMBEDDED, narrowPartitions, withoutPostgres, withoutTriggers } from "../db/database.testing.ts";
import { embeddedFolder, movedFile, movedTo } from "../db/moved.ts";
import { openDatabase } from "../db/open.ts";
import { keepPartitions } from "../db/partitions.ts";
import { startPostgres } from "../db/postgres.testing.ts";
import { loadKeys } from "./keys.ts";
import { openTestLog } from "./log.testing.ts";
import { moveToServer, oldCopyPath } from "./move.ts";
import { verifyLog } from "./verify.ts";

// One log goes through these in order.
describe.skipIf(withoutPostgres)("a move to Postgres", () => {
  const AWKWARD = 'a "quote", (brackets), {braces}, a \\ and a\nline: 𝄞';
  let source;
  let folder;
  let server;
  let url;
  let head;
  const move = (to, onProgress = () => {}) => moveToServer({ folder, url: to, onProgress });
  const append = (log, contents) =>
    log.write({
      decide(transaction) {
        for (const content of contents) {
          const body = { content: transaction.commit(content), text: transaction.keep(AWKWARD) };
          transaction.append({ stream: "notes", type: "noted", actor: "console", body });
        }
      },
    });

  beforeAll(async () => {
    [source, server] = await Promise.all([EMBEDDED.create(), startPostgres()]);
    ({ folder } = source);
    url = await server.createDatabase();
    await server.query(`alter database ${new URL(url).pathname.slice(1)} set timezone = 'Asia/Kathmandu'`);
    // The two sides' partitions need not match, and the target has too few.
    await narrowPartitions(source.database.sql, 1000, 2000);
    const target = await openDatabase({ url, folder });
    await narrowPartitions(target.sql, 700).finally(target.close);
    const log = await openTestLog(source);
    // More rows than a page has, and more bytes.
    await append(log, Array(2100).fill(AWKWARD));
    for (const letter of "abc") await append(log, [letter.repeat(1_200_000)]);
    await source.database.sql`insert into logins values ('\\x00', '', now())`;
    head = log.head;
    await keepPartitions(source.database.sql, head.size);
    await log.close();
  });
  afterAll(() => Promise.all([source.destroy(), server.destroy()]));

  test("is refused while the embedded database is open, and for a log that does not verify", async () => {
    await expect(move(url)).rejects.toMatchObject({ code: "locked" });
    await withoutTriggers(source.database, "update texts set text = text || '!'");
    await source.database.close();
    await expect(move(url)).rejects.toThrow("Nothing was moved: the log does not verify");
    const database = await openDatabase({ folder });
    await database.sql`update texts set text = ${AWKWARD}`.finally(database.close);
  });

  test("is refused by a database that holds anything", async () => {
    await server.query("create table orders ()", url);
    await expect(move(url)).rejects.toThrow("is not empty (it has a table orders)");
    await server.query("drop table orders; insert into texts values ('', '')", url);
    await expect(move(url)).rejects.toThrow("is not empty (texts has rows)");
    await server.query("delete from texts", url);
  });

  test("that is cut short while copying leaves nothing behind", async () => {
    const cut = (table) => {
      if (table === "vault") throw new Error("Cut short.");
    };
    await expect(move(url, cut)).rejects.toThrow("Cut short.");
    expect(await server.query("select from events", url)).toHaveLength(0);
    expect(movedTo(folder)).toBeUndefined();
  });

  test("that is cut short before its commit bars the embedded log, and ends with the same root", async () => {
    writeFileSync(movedFile(folder), url.replace(/.*@/, ""));
    await expect(openDatabase({ folder })).rejects.toThrow('Run "flowledger move" again');
    await expect(move(await server.createDatabase())).rejects.toThrow("it can move only there");
    expect(await move(url)).toEqual(head);

    const database = await openDatabase({ url, folder });
    expect(await verifyLog({ database, folder, keys: await loadKeys(folder) })).toMatchObject({ ok: true, ...head });
    const log = await openTestLog({ database, folder });
    await append(log, ["On Postgres."]);
    await log.close().finally(database.close);
  });

  test("that is cut short after its commit is finished, though the log has grown, and cannot be made twice", async () => {
    renameSync(oldCopyPath(folder), embeddedFolder(folder));
    expect(await move(url)).toEqual(head);
    await expect(move(await server.createDatabase())).rejects.toThrow("This log has moved to Postgres");
    await expect(openDatabase({ folder })).rejects.toThrow("Set DATABASE_URL");
    expect(existsSync(embeddedFolder(folder))).toBe(false);
  });
});
