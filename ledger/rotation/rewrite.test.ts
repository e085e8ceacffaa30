import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { DATABASES, withoutTriggers } from "../../db/database.testing.ts";
import { loadKeys } from "../keys.ts";
import { appendMany, draft, openTestLog } from "../log.testing.ts";
import { readHead, rewriteHead } from "../store/head.ts";
import { createStore } from "../store/store.ts";
import { TableKeys } from "../store/table-keys.ts";
import { verifyLog } from "../verify.ts";
import { reencryptVault } from "./reencrypt-vault.ts";

describe.each(DATABASES)("on $name", ({ create }) => {
  let database;
  let place;
  let log;
  const sql = (...statement) => place.database.sql(...statement);
  const verify = async () => verifyLog({ ...place, keys: await loadKeys(place.folder) });
  const change = (secrets) => log.write({ secrets, decide: (transaction) => transaction.append(draft("governance")) });
  const store = (...contents) =>
    log.write({
      decide(transaction) {
        const refs = contents.map((content) => ({ at: transaction.next, commitment: transaction.commit(content) }));
        transaction.append(draft());
        return refs;
      },
    });
  const read = async (refs, from = log) => [...(await from.content(refs)).values()].map(({ content }) => content);
  const once = (key, request = "same") =>
    log.write({
      idempotency: { key, request, repeat: ([leaf]) => leaf.entry.index },
      decide: (transaction) => transaction.append(draft()).entry.index,
    });

  async function begin() {
    const keys = await loadKeys(place.folder);
    await change({ inForce: (await keys.secrets.add(keys.secret, [])).number });
  }

  async function rewrite(abandonsDamaged = false) {
    const damaged = new Set();
    for await (const step of log.rewrite({ abandonsDamaged })) for (const index of step.damaged) damaged.add(index);
    return [...damaged].sort((one, other) => one - other);
  }

  async function finish() {
    expect(await rewrite()).toEqual([]);
    await change({ oldest: log.secrets.inForce });
  }

  beforeAll(async () => {
    database = await create();
  });
  afterAll(() => database.destroy());
  beforeEach(async () => {
    place = await database.reset();
    log = await openTestLog(place);
  });
  afterEach(() => log.close());

  it("keeps content, seals and idempotency keys through every stage of two rotations", async () => {
    const refs = await store("first");
    const repeats = new Map([["before", await once("before")]]);
    await appendMany(log, 1100);
    async function expectWhole() {
      expect(await read(refs)).toHaveLength(refs.length);
      for (const [key, index] of repeats) {
        expect(await once(key)).toBe(index);
        await expect(once(key, "other")).rejects.toMatchObject({ code: "idempotency-conflict" });
      }
      expect(await verify()).toMatchObject({ ok: true });
    }
    for (const [number, old] of [
      [2, "secret"],
      [3, "secret-2"],
    ]) {
      await begin();
      refs.push(...(await store(`under ${number}`)));
      repeats.set(`under ${number}`, await once(`under ${number}`));
      await expectWhole();
      await finish();
      await expectWhole();
      await log.close();
      rmSync(join(place.folder, "keys", old));
      log = await openTestLog(place);
      await expectWhole();
      const named = sql`select secret from vault union select secret from idempotency_keys union select secret from seals`;
      expect([...(await named)]).toEqual([{ secret: number }]);
    }
  });

  it("still refuses an expired key at every stage of two rotations", async () => {
    let now = Date.now();
    await log.close();
    log = await openTestLog(place, { clock: () => now });
    const send = (key) =>
      log.write({
        idempotency: { key, request: "", expiry: { date: undefined }, repeat: () => "repeated" },
        decide: (transaction) => transaction.append(draft(`reporter ${key}`)),
      });
    const spent = [];
    async function spend(key) {
      await send(key);
      now += 31 * 86_400_000;
      await appendMany(log, 1);
      expect(await log.expireKeys()).toBe(1);
      spent.push(key);
      for (const old of spent) await expect(send(old)).rejects.toMatchObject({ code: "idempotency-expired" });
    }
    await spend("before");
    for (const number of [2, 3]) {
      await begin();
      await spend(`during ${number}`);
      await finish();
      await spend(`after ${number}`);
      expect([...(await sql`select distinct secret from spent_keys`)]).toEqual([{ secret: number }]);
    }
  });

  it("does not bring back what is erased between its read and its write", async () => {
    const [gone, kept] = await store("gone", "kept");
    await begin();
    const erase = () =>
      log.write({ decide: (transaction) => [transaction.erase([gone]), transaction.append(draft("governance"))] });
    let erasures = 0;
    const racing = (text, ...values) => {
      if (!text.join().includes("update vault")) return sql(text, ...values);
      erasures += 1;
      return erase().then(() => sql(text, ...values));
    };
    const { secrets } = createStore(place.database, await loadKeys(place.folder));
    const pass = { store: { sql: racing, secrets }, inUse: log.secrets, keys: secrets.current, size: log.head.size };
    for await (const _ of reencryptVault(pass));
    expect(erasures).toBe(1);
    expect(await read([gone, kept])).toEqual(["kept"]);
  });

  it("accepts nothing that the retired secret made, even while its file is there", async () => {
    const refs = await store("content");
    await once("key");
    const old = createStore(place.database, await loadKeys(place.folder));
    const [[row], [claim]] = [await sql`table vault`, await sql`table idempotency_keys`];
    await begin();
    await finish();
    const [hidden] = await sql`table idempotency_keys`;
    expect([hidden.key.equals(claim.key), hidden.request.equals(claim.request)]).toEqual([false, false]);

    await sql`delete from seals`;
    expect(await verify()).toMatchObject({ ok: false, index: 0, message: expect.stringContaining("names secret 1") });
    await sql`update vault set ciphertext = ${row.ciphertext}, secret = 1`;
    await expect(read(refs)).rejects.toMatchObject({ code: "tampered" });
    await sql`update vault set secret = 2`;
    await expect(read(refs)).rejects.toMatchObject({ code: "tampered" });

    const head = await readHead(old);
    const current = new TableKeys(old.secrets.require(1).secret);
    await rewriteHead(place.database.sql, { inUse: { inForce: 1, oldest: 1 }, current }, log.origin, head);
    await expect(log.refresh()).rejects.toMatchObject({ code: "tampered" });
    rmSync(join(place.folder, "keys", "secret"));
    await expect(openTestLog(place)).rejects.toThrow("The database needs secret, which is not in");
    log = { close() {} };
  });

  it("names damaged rows, and does not make them look sound", async () => {
    await store("removed");
    await store("edited");
    await once("key");
    await appendMany(log, 2);
    await withoutTriggers(
      place.database,
      `delete from vault where first = 0; update vault set ciphertext = ciphertext || '\\x00'::bytea where first = 1;
       update idempotency_keys set request = mac; update events set seal = '\\x0000000000000001' where index = 4`,
    );
    await begin();
    expect(await rewrite()).toEqual([1, 2, 4]);
    expect(await sql`table seals`).toHaveLength(0);
    expect(await rewrite(true)).toEqual([1, 2, 4]);
    await change({ oldest: 2 });
    expect(await verify()).toMatchObject({ index: 0, message: expect.stringContaining("removed without an erasure") });
  });

  it("shuts an instance that lacks the new secret, until it is handed the right file", async () => {
    const folder = join(place.folder, "other");
    cpSync(join(place.folder, "keys"), join(folder, "keys"), { recursive: true });
    const other = await openTestLog({ ...place, folder });
    const refs = await store("content");
    await begin();
    await finish();
    const refusal = (text) => ({ code: "wrong-keys", message: expect.stringContaining(text) });
    await expect(appendMany(other, 1)).rejects.toMatchObject(refusal("needs secret-2, which is not in"));
    await expect(openTestLog({ ...place, folder })).rejects.toMatchObject(refusal("copy that file"));

    const own = await loadKeys(folder);
    await own.secrets.add(own.secret, []);
    await expect(appendMany(other, 1)).rejects.toMatchObject(refusal("not the one that the database is under"));
    const right = readFileSync(join(place.folder, "keys", "secret-2"), "utf8");
    writeFileSync(join(folder, "keys", "secret-2"), right.slice(0, -20));
    await expect(appendMany(other, 1)).rejects.toMatchObject(refusal("secret-2 is incomplete"));

    writeFileSync(join(folder, "keys", "secret-2"), right.replaceAll("\n", "\r\n"));
    await appendMany(other, 1);
    expect(await read(refs, other)).toEqual(["content"]);
    await other.close();
  });
});
