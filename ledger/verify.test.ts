import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { DATABASES, withoutTriggers } from "../db/database.testing.ts";
import { merkleRoot } from "./format/merkle.ts";
import { loadKeys } from "./keys.ts";
import { append, appendMany, draft, openTestLog } from "./log.testing.ts";
import { nodeSha256 } from "./node-sha256.ts";
import { checkInSteps } from "./verify/in-steps.ts";
import { verifyLog } from "./verify.ts";

const SIZE = 1300;
const WITH_CONTENT = 600;
const REHASH = "update events set hash = sha256('\\x00'::bytea || convert_to(leaf, 'UTF8'))";
const edit = (index) => `update events set leaf = replace(leaf, 'tester', 'nobody') where index = ${index};`;
const FAR = "create table events_far partition of events for values from (9000000000000000000) to (maxvalue)";
const APPEND = `insert into events select ${SIZE}, seq + 1, stream, hash, seal, replace(leaf, '"index":1299', '"index":${SIZE}')
  from events where index = 1299; ${REHASH};`;

describe.each(DATABASES)("an insider with SQL, on $name", ({ create }) => {
  let test;
  let place;
  let putHeadBack;
  const tamper = (statements) => withoutTriggers(place.database, statements);
  const verify = async (onProgress?) => verifyLog({ ...place, keys: await loadKeys(place.folder), onProgress });

  /** Stops after each step and starts again from what is left, as after a restart. */
  async function checkParts(spans = [{ from: 0, to: SIZE }], textsAfter = "") {
    const keys = await loadKeys(place.folder);
    for (let left = { spans, textsAfter }; ; ) {
      const steps = checkInSteps({ ...place, keys }, left);
      let step = await steps.next();
      while (step.value === left) step = await steps.next();
      if (step.done) return step.value;
      left = step.value;
    }
  }

  /** Recomputes all that can be recomputed without a key. */
  async function coverUp({ head }) {
    await tamper(REHASH);
    const hashes = (await place.database.sql`select hash from events order by index`).map((row) => row.hash);
    const root = (from, to) => `'\\x${Buffer.from(merkleRoot(nodeSha256, hashes, from, to)).toString("hex")}'`;
    for (let index = 0; index < 5; index += 1) {
      await tamper(`update tree_nodes set hash = ${root(index * 256, index * 256 + 256)} where index = ${index}`);
    }
    if (head) await tamper(`update head set size = ${hashes.length}, root = ${root(0, hashes.length)}`);
  }

  beforeAll(async () => {
    test = await create();
  });
  beforeEach(async () => {
    place = await test.reset();
    const log = await openTestLog(place);
    await appendMany(log, WITH_CONTENT);
    await log.write({
      decide: (transaction) =>
        transaction.append(draft("run-1", [transaction.commit("secret"), transaction.keep("rules")])),
    });
    await appendMany(log, 1290 - log.head.size);
    const [{ statement }] = await place.database.sql`
      select format('update head set size = %s, root = %L, mac = %L;', size, root, mac) as statement from head`;
    putHeadBack = statement;
    await appendMany(log, 10);
    await log.close();
  });
  afterAll(() => test.destroy());

  it("finds nothing in a log that was left alone, even while it grows", async () => {
    const onProgress = vi.fn();
    expect(await verify(onProgress)).toMatchObject({ ok: true, size: SIZE, signedSize: SIZE });
    expect(onProgress).toHaveBeenLastCalledWith(SIZE, SIZE);
    expect(await checkParts()).toBeUndefined();
    const log = await openTestLog(place);
    expect(await verify(() => append(log, draft()))).toMatchObject({ ok: true, size: SIZE });
    await log.close();
  });

  it.each([
    ["edited", 300, edit(300)],
    ["edited", 1299, `${edit(1299)} ${REHASH}`],
    ["edited", 7, "update events set leaf = 'not JSON' where index = 7"],
    ["edited", 8, "update events set stream = 'hidden' where index = 8"],
    ["edited", 9, "update events set hash = '' where index = 9"],
    ["removed", 0, "delete from events where index = 0"],
    ["removed", 1024, "delete from events where index in (1024, 1100)"],
    [
      "reordered",
      40,
      "update events a set leaf = b.leaf from events b where a.index in (40, 50) and b.index = 90 - a.index",
    ],
    [
      "reordered",
      40,
      "update events set index = -index where index in (40, 50); update events set index = 90 + index where index < 0",
    ],
    ["appended", SIZE, APPEND],
    ["appended", 5000, "insert into events select 5000, 0, 'other', hash, seal, leaf from events where index = 1"],
    ["appended", -1, "insert into events select -1, 0, 'other', hash, seal, leaf from events where index = 1"],
    ["tail-removed", 1295, "delete from events where index >= 1295"],
    ["tail-removed", 0, "truncate events, head, vault, tree_nodes cascade"],
    ["tree", 512, "update tree_nodes set hash = sha256(hash) where index = 2"],
    ["mark", 0, "delete from stream_marks"],
    ["mark", 900, "insert into stream_marks values ('run-1', 900, 70000)"],
    ["tree", 256, "delete from tree_nodes where index = 1"],
    ["content", WITH_CONTENT, "update vault set ciphertext = set_byte(ciphertext, 20, get_byte(ciphertext, 20) # 1)"],
    ["content", WITH_CONTENT, `update vault set count = 2; ${edit(700)}`],
    ["content", WITH_CONTENT, "delete from vault"],
    ["content", 3, "update vault set first = 3"],
  ])("is found out: %s at %i (case %#)", async (cause, index, statements) => {
    await tamper(statements);
    expect(await verify()).toEqual({ ok: false, cause, index, message: expect.stringContaining(` ${index} `) });
    expect(await checkParts()).toBeDefined();
  });

  it.each([
    ["head", "update head set mac = sha256(mac)"],
    ["head", "delete from head"],
    [
      "appended",
      `${FAR}; insert into events select 9223372036854775807, 0, 'other', hash, seal, leaf from events limit 1`,
    ],
    ["text", "update texts set text = 'other rules'"],
  ])("finds damage of the kind %s", async (cause, statements) => {
    await tamper(statements);
    expect(await verify()).toMatchObject({ ok: false, cause });
    expect(await checkParts()).toMatchObject({ cause });
  });

  it("is found by a check of a part only if the damage is in that part", async () => {
    await tamper(`${edit(300)} delete from vault; update texts set text = 'other rules'`);
    const part = (from, to) => checkParts([{ from, to }], null);
    expect([await part(0, 300), await part(301, WITH_CONTENT), await part(601, SIZE)].filter(Boolean)).toEqual([]);
    expect(await part(300, 301)).toMatchObject({ cause: "edited", index: 300 });
    expect(await part(500, 700)).toMatchObject({ cause: "content", index: WITH_CONTENT });
  });

  it("reads a stream from any index, and cannot be made to pass over a leaf", async () => {
    const log = await openTestLog(place);
    const read = async (from) => {
      const indexes = [];
      for await (const page of log.streamFrom("run-1", from)) indexes.push(...page.map(({ entry }) => entry.index));
      return indexes;
    };
    for (const from of [0, 1, 1171, 1299, SIZE]) expect(await read(from)).toEqual([...Array(SIZE).keys()].slice(from));
    await tamper("update events set stream = 'hidden' where index = 1200");
    for (const from of [1190, 1200]) await expect(read(from)).rejects.toMatchObject({ code: "tampered" });
    await log.close();
  });

  it.each([false, true])("names an edit whose hashes were all recomputed (the head too: %s)", async (head) => {
    await tamper(edit(300));
    await coverUp({ head });
    expect(await verify()).toMatchObject({ cause: "edited", index: 300 });
    expect(await checkParts([{ from: 0, to: 1 }], null)).toBeDefined();
    await expect(openTestLog(place)).rejects.toMatchObject({ code: "tampered" });
  });

  it.each([false, true])("refuses to open on an appended event (the head moved: %s)", async (head) => {
    await tamper(APPEND);
    await coverUp({ head });
    expect(await verify()).toMatchObject({ cause: "appended", index: SIZE });
    await expect(openTestLog(place)).rejects.toMatchObject({ code: "tampered" });
  });

  it("names a removed tail behind an older valid head, and will not open on it", async () => {
    await tamper(`delete from events where index >= 1290; ${putHeadBack}`);
    expect(await verify()).toMatchObject({ cause: "tail-removed", index: 1290 });
    expect(await checkParts([])).toMatchObject({ cause: "tail-removed", index: 1290 });
    await expect(openTestLog(place)).rejects.toMatchObject({ code: "refuses-to-sign", index: 1290 });
  });

  it("stops a running log from signing and writing once its tail is gone", async () => {
    const log = await openTestLog(place);
    await tamper(`delete from events where index >= 1290; ${putHeadBack}`);
    await expect(log.checkpoint()).rejects.toMatchObject({ code: "refuses-to-sign" });
    await expect(append(log, draft())).rejects.toMatchObject({ code: "refuses-to-sign" });
    await expect(log.write({ decide: () => "allow" })).rejects.toMatchObject({ code: "refuses-to-sign" });
    await log.close();
  });

  it("stops a running log at a row that is in its way", async () => {
    const log = await openTestLog(place);
    await tamper(APPEND);
    await expect(append(log, draft())).rejects.toMatchObject({ code: "tampered", index: SIZE });
    await log.close();
  });

  it("tells a history that was written again from the one that was signed", async () => {
    await tamper(`delete from events where index >= 1290; ${putHeadBack}`);
    const log = await openTestLog(
      { ...place, folder: mkdtempSync(join(place.folder, "elsewhere-")) },
      { keys: await loadKeys(place.folder) },
    );
    await appendMany(log, 20, "run-2");
    await log.close();
    expect(await verify()).toMatchObject({ cause: "rewritten" });
    expect(await checkParts([])).toMatchObject({ cause: "rewritten" });
    await expect(openTestLog(place)).rejects.toMatchObject({ code: "refuses-to-sign" });
  });

  it("gets no changed event past a reader", async () => {
    const log = await openTestLog(place);
    await tamper(`${edit(300)} ${edit(1299)} ${REHASH}`);
    for (const read of [
      () => log.leaves([300]),
      () => log.leaves([1299]),
      () => log.read(290, 310)[Symbol.asyncIterator]().next(),
      () => log.tile("tile/entries/001"),
      () => log.stream("run-1"),
    ]) {
      await expect(read()).rejects.toMatchObject({ code: "tampered" });
    }
    await log.close();
  });

  it("cannot hide the last events of a pinned stream, open or ended", async () => {
    const log = await openTestLog(place);
    await append(log, draft("governance"), draft("governance"), draft("run-2"), draft("run-2", {}, "closed"));
    await log.close();
    await tamper("update events set stream = 'hidden-' || stream where seq = 1 and stream <> 'run-1'");
    await tamper("insert into stream_marks select stream, seq, index from events where stream like 'hidden-%'");
    const reopened = await openTestLog(place);
    for (const stream of ["governance", "run-2", "hidden-run-2"]) {
      await expect(reopened.stream(stream)).rejects.toMatchObject({ code: "tampered" });
    }
    await reopened.close();
  });

  it("refuses another log's keys, and a checkpoint that was changed", async () => {
    const other = { ...place, folder: join(place.folder, "other") };
    await expect(openTestLog(other)).rejects.toMatchObject({ code: "wrong-keys" });
    await expect(verifyLog({ ...other, keys: await loadKeys(other.folder) })).rejects.toMatchObject({
      code: "wrong-keys",
    });
    const path = join(place.folder, "checkpoint");
    writeFileSync(path, readFileSync(path, "utf8").replace(`\n${SIZE}\n`, "\n1290\n"));
    expect(await verify()).toMatchObject({ cause: "checkpoint" });
  });
});
