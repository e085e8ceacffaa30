import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { POSTGRES, withoutPostgres } from "../db/database.testing.ts";
import { faultyLinkTo } from "../db/faulty-link.testing.ts";
import { openDatabase } from "../db/open.ts";
import { startStandby } from "../db/postgres-standby.testing.ts";
import { append, draft, openTestLog } from "./log.testing.ts";

describe.skipIf(withoutPostgres)("a primary with a synchronous standby", () => {
  let place;
  let standby;
  let database;
  beforeAll(async () => {
    place = await POSTGRES.place();
    standby = await startStandby(place.server, { synchronous: true });
    const standbyFirst = place.url.replace("@", `@127.0.0.1:${standby.port},`);
    database = await openDatabase({ ...place, url: `${standbyFirst}?target_session_attrs=read-write` });
  });
  afterAll(async () => {
    await database.close();
    await standby.destroy();
    await place.destroy();
  });

  /** Postgres then shows the commit to everyone, and tells its sender that it is done. */
  async function cancellingWaits(work) {
    const outcome = work.then(
      () => "done",
      ({ code }) => code,
    );
    const cancel = "select pg_cancel_backend(pid) from pg_stat_activity where wait_event = 'SyncRep'";
    for (;;) {
      const ended = await Promise.race([outcome, place.server.query(cancel).then(() => undefined)]);
      if (ended) return ended;
    }
  }

  it("connects to no standby, unless the URL asks for one", async () => {
    const url = standby.urlOf(place.url);
    await expect(openDatabase({ ...place, url })).rejects.toThrow("no host is a primary");
    await standby.catchUp();
    await (await openDatabase({ ...place, url: `${url}?target_session_attrs=standby` })).close();
  });

  it("starts though the first of its hosts is silent", async () => {
    const link = await faultyLinkTo(place.url);
    link.state = "silent";
    const url = place.url.replace("@", `@${new URL(link.url).host},`);
    const opened = await openDatabase({ ...place, url }).finally(link.close);
    expect(await opened.urgent`select 1 as one`.finally(opened.close)).toEqual([{ one: 1 }]);
  });

  it("has nothing acknowledged, repeated or signed that a promotion then loses", async () => {
    const open = () => openTestLog({ database, folder: place.folder });
    const [one, other] = [await open(), await open()];
    const pay = (log) =>
      log.write({
        idempotency: { key: "pay", request: "pay", repeat: () => "repeated" },
        decide: (transaction) => transaction.append(draft()).entry.index,
      });
    await append(one, draft());
    await standby.kill();

    expect(await cancellingWaits(pay(one))).toBe("unavailable");
    expect(await place.server.query("select size::int from head", place.url)).toEqual([{ size: 2 }]);
    for (const attempt of [() => pay(one), () => pay(other), () => other.checkpoint(), open]) {
      expect(await cancellingWaits(attempt())).toBe("unavailable");
    }

    await place.server.kill();
    await standby.start();
    await standby.promote();
    expect(await vi.waitFor(() => pay(other), { timeout: 60_000 })).toBe(1);
    expect(await vi.waitFor(() => pay(one), { timeout: 60_000 })).toBe("repeated");
    await Promise.all([one.close(), other.close()]);
  });
});
