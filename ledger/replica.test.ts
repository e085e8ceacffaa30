import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { POSTGRES, withoutPostgres, withoutTriggers } from "../db/database.testing.ts";
import { startStandby } from "../db/postgres-standby.testing.ts";
import { connectToReplica } from "../db/server.ts";
import { appendMany, draft, openTestLog, readWhole } from "./log.testing.ts";

let place;
let standby;
let writer;
let sql;
let secret;
const opened = [];
const written = [];

/** With no tile in its cache. It has heard from the replica by the time that it is returned. */
async function openBeside(replica = sql) {
  const changes = [];
  const log = await openTestLog(place, { replica: { sql: replica, onChange: (failure) => changes.push(failure) } });
  opened.push(log);
  await expect.poll(() => changes, { timeout: 30_000 }).toHaveLength(1);
  return { log, changes };
}

describe.skipIf(withoutPostgres)("a log with a replica", () => {
  beforeAll(async () => {
    place = await POSTGRES.create();
    writer = await openTestLog(place);
    written.push(...(await appendMany(writer, 700)));
    secret = await writer.write({
      decide(transaction) {
        const commitment = transaction.commit("Erika Mustermann");
        written.push(transaction.append(draft("run-1", { commitment })));
        return { at: 700, commitment };
      },
    });
    standby = await startStandby(place.server);
    sql = connectToReplica(standby.urlOf(place.url));
    await standby.catchUp();
    await standby.pauseReplay();
  });
  afterAll(async () => {
    await Promise.all([writer, ...opened].map((log) => log.close()));
    await sql.end();
    await standby.destroy();
    await place.destroy();
  });

  test("reads events and their hashes without the primary's table", async () => {
    const { log } = await openBeside();
    await place.database.sql.begin(async (transaction) => {
      await transaction`lock table events`;
      expect(await log.leaves([3, 700])).toEqual([written[3], written[700]]);
      expect(await readWhole(log)).toEqual(written);
    });
  });

  test("that lags shows every event, no erased content, and signs", async () => {
    written.push(...(await appendMany(writer, 400)));
    await writer.write({
      decide(transaction) {
        transaction.erase([secret]);
        written.push(transaction.append(draft()));
      },
    });
    const { log, changes } = await openBeside();
    expect(await log.leaves([3, 600, 1100])).toEqual([written[3], written[600], written[1100]]);
    expect(await readWhole(log)).toEqual(written);
    expect((await log.content([secret])).size).toBe(0);
    expect(await log.checkpoint()).toContain(`\n${written.length}\n`);
    expect(changes).toEqual([undefined]);
  });

  test("that was changed is passed over, and the change is told", async () => {
    await standby.resumeReplay();
    await withoutTriggers(place.database, "update events set leaf = leaf || ' ' where index = 5");
    await standby.catchUp();
    await standby.pauseReplay();
    await withoutTriggers(place.database, "update events set leaf = trim(leaf) where index = 5");
    const { log, changes } = await openBeside();
    expect(await readWhole(log)).toEqual(written);
    expect(changes.slice(0, 2)).toMatchObject([undefined, { code: "tampered", index: 5 }]);
  });

  test("that dies is passed over, at a start too, and is used again when it is back", async () => {
    const { log, changes } = await openBeside();
    await standby.stop();
    expect(await log.leaves([3])).toEqual([written[3]]);
    expect(await readWhole((await openBeside()).log)).toEqual(written);
    await standby.start();
    const readAndTell = () => log.leaves([3]).then(() => changes);
    await expect.poll(readAndTell, { timeout: 30_000 }).toMatchObject([undefined, { code: "unavailable" }, undefined]);
  });
});
