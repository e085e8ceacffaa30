import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { POSTGRES, withoutPostgres } from "../db/database.testing.ts";
import { faultyLinkTo } from "../db/faulty-link.testing.ts";
import { openDatabase } from "../db/open.ts";
import { loadKeys } from "./keys.ts";
import { append, appendMany, draft, openTestLog, readWhole, testDecider } from "./log.testing.ts";
import { verifyLog } from "./verify.ts";

describe.skipIf(withoutPostgres)("instances on a Postgres server", () => {
  let test;
  let place;
  let closers;
  beforeAll(async () => {
    test = await POSTGRES.create();
  });
  beforeEach(async () => {
    place = await test.reset();
    closers = [];
  });
  afterEach(async () => {
    for (const close of closers.reverse()) await close();
    expect(await verifyLog({ ...place, keys: await loadKeys(place.folder) })).toMatchObject({ ok: true });
  });
  afterAll(() => test.destroy());

  async function instance(url = test.url) {
    const database = await openDatabase({ url, folder: place.folder });
    const decider = testDecider();
    const log = await openTestLog({ database, folder: place.folder }, { decider });
    closers.push(database.close, log.close);
    return { log, decider };
  }

  async function behindLink() {
    const link = await faultyLinkTo(test.url);
    closers.push(link.close);
    return { link, ...(await instance(link.url)) };
  }

  const pay = (log, key) =>
    log.write({
      idempotency: { key, request: "pay", repeat: ([leaf]) => leaf.entry.index },
      decide: (transaction) => transaction.append(draft()).entry.index,
    });
  const eventually = (action) => vi.waitFor(action, { timeout: 60_000, interval: 100 });

  it("contend for the head, and each hears of all that the other wrote", async () => {
    const instances = await Promise.all([instance(), instance()]);
    const written = [[], []];
    await Promise.all(
      Array.from({ length: 8 }, async (_, client) => {
        for (let round = 0; round < 40; round += 1) {
          written[client % 2].push(...(await append(instances[client % 2].log, draft("run-1"), draft("reporter"))));
        }
      }),
    );
    for (const [at, { log, decider }] of instances.entries()) {
      expect((await log.refresh()).size).toBe(640);
      expect(decider.seen).toEqual(written[1 - at].sort((one, other) => one.entry.index - other.entry.index));
      expect([(await log.stream("run-1")).length, (await log.stream("reporter")).length]).toEqual([320, 320]);
    }
    expect(instances[0].decider.rollBacks + instances[1].decider.rollBacks).toBeGreaterThan(0);
  });

  it("give a slow instance its turn beside one that never rests", async () => {
    const [busy, slow] = await Promise.all([instance(), instance()]);
    let done = false;
    const load = (async () => {
      while (!done) await append(busy.log, draft("run-busy"));
    })();
    const prepare = () => new Promise((resolve) => setTimeout(resolve, 100));
    const { entry } = await slow.log.write({ prepare, decide: (transaction) => transaction.append(draft()) });
    done = true;
    await load;
    expect(slow.decider.seen).toHaveLength(entry.index);
  });

  it("use an idempotency key once between them", async () => {
    const [one, other] = await Promise.all([instance(), instance()]);
    expect(await Promise.all([pay(one.log, "k"), pay(other.log, "k")])).toEqual([0, 0]);
  });

  it("deliver no refusal that was decided at a stale head", async () => {
    const [one, other] = await Promise.all([instance(), instance()]);
    await append(one.log, draft("governance"));
    const decide = () => {
      if (other.decider.seen.length === 0) throw new Error("no such key");
      return "allowed";
    };
    expect(await other.log.write({ decide })).toBe("allowed");
  });

  it("write nothing until the decider has taken what it missed, and let it read meanwhile", async () => {
    const [one, other] = await Promise.all([instance(), instance()]);
    await appendMany(one.log, 3, "governance");
    let read;
    vi.spyOn(other.decider, "caughtUp")
      .mockRejectedValueOnce(new Error("not now"))
      .mockImplementationOnce(async (leaves) => {
        read = [leaves.length, (await other.log.stream("governance")).length];
      });
    await expect(append(other.log, draft())).rejects.toThrow("not now");
    await append(other.log, draft());
    expect(read).toEqual([3, 3]);
  });

  it("refuse every write while the server is down, and go on when it is back", async () => {
    const { log } = await instance();
    await append(log, draft());
    await test.server.stop();
    const writes = [append(log, draft()), pay(log, "k"), log.write({ decide: () => "allowed" })];
    for (const { reason } of await Promise.allSettled(writes)) expect(reason).toMatchObject({ code: "unavailable" });
    await test.server.start();
    expect(await eventually(() => pay(log, "k"))).toBe(1);
  });

  it("refuse writes when the server goes silent, and go on when it answers", async () => {
    const { link, log } = await behindLink();
    link.state = "silent";
    await expect(append(log, draft())).rejects.toMatchObject({ code: "unavailable" });
    link.state = "working";
    expect(await eventually(() => pay(log, "k"))).toBe(0);
  });

  it("refuse a write whose commit got no answer, then find that it landed and do not repeat it", async () => {
    const { link, log, decider } = await behindLink();
    await pay(log, "first");
    void link.nextCommit("after");
    await expect(pay(log, "k")).rejects.toMatchObject({ code: "unavailable" });
    expect(await pay(log, "k")).toBe(1);
    expect([decider.rollBacks, decider.seen.length, (await readWhole(log)).length]).toEqual([1, 1, 2]);
  });
});
