import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { DATABASES, withoutTriggers } from "../db/database.testing.ts";
import { canonicalJson } from "./format/canonical-json.ts";
import { computeCommitment, textDigest } from "./format/commitment.ts";
import { portableSha256 } from "./format/sha256.ts";
import { loadKeys } from "./keys.ts";
import { append, appendMany, draft, openTestLog, readWhole, testDecider } from "./log.testing.ts";
import { AGAIN } from "./log.ts";
import { verifyLog } from "./verify.ts";
import { MAX_WAITING_BYTES } from "./write/queue.ts";

describe.each(DATABASES)("writing, on $name", ({ create }) => {
  let test;
  let place;
  let log;
  let decider;
  let now;
  const reopen = async () => {
    await log?.close();
    decider = testDecider();
    log = await openTestLog(place, { decider, clock: () => now });
  };
  beforeAll(async () => {
    test = await create();
  });
  beforeEach(async () => {
    place = await test.reset();
    now = Date.UTC(2030, 0, 1);
    await reopen();
  });
  afterEach(() => log.close());
  afterAll(() => test.destroy());

  const store = (content, salt?) =>
    log.write({
      decide(transaction) {
        const commitment = transaction.commit(content, salt);
        transaction.append(draft());
        return { at: transaction.append(draft("run-1", { commitment })).entry.index, commitment };
      },
    });

  const erase = (...refs) =>
    log.write({
      decide(transaction) {
        transaction.erase(refs);
        transaction.append(draft());
      },
    });

  const once = (key, request, body = {}) =>
    log.write({
      idempotency: { key, request, repeat: (leaves) => ({ repeated: leaves.map((leaf) => leaf.entry.index) }) },
      decide: (transaction) => ({ wrote: [1, 2].map(() => transaction.append(draft("run-1", body)).entry.index) }),
    });

  it("numbers events, chains each stream and writes canonical leaves", async () => {
    const body = { z: 'é"\n\0😀', gone: undefined, a: [1e21, null] };
    const written = await append(log, draft("run-1", body), draft("reporter \\ é,"), draft("run-1"));
    const leaves = await readWhole(log);
    expect(leaves).toEqual(written);
    expect(leaves.map(({ entry }) => [entry.index, entry.seq, entry.prev])).toEqual([
      [0, 0, null],
      [1, 0, null],
      [2, 1, leaves[0].hash],
    ]);
    for (const { entry, text } of leaves) expect(text).toBe(canonicalJson(entry));
  });

  it("commits waiting writes together, and undoes one that throws alone", async () => {
    const commits = vi.fn();
    log.subscribe(commits);
    const refused = log.write({
      decide(transaction) {
        transaction.append(draft("run-1", { commitment: transaction.commit("secret") }));
        throw new Error("refused");
      },
    });
    const results = await Promise.allSettled([refused, append(log, draft()), append(log, draft())]);
    expect(results.map((result) => result.value?.[0].entry.seq ?? result.reason.message)).toEqual(["refused", 0, 1]);
    expect([commits.mock.calls.length, decider.rollBacks]).toEqual([1, 0]);
    expect(await place.database.sql`select from vault`).toHaveLength(0);
  });

  it("commits bulk writes all or none, though they are sent in parts", async () => {
    await append(log, draft("run-ended", {}, "closed"));
    await appendMany(log, 2500);
    await append(log, draft());
    await reopen();
    await appendMany(log, 300);
    const writes = [store("kept"), appendMany(log, 150), store("kept too"), appendMany(log, 150)];
    let erased;
    const inner = log.write({
      decide(transaction) {
        erased = { at: transaction.append(draft()).entry.index, commitment: transaction.commit("erased at once") };
      },
    });
    const rest = [
      appendMany(log, 150),
      append(log, draft("run-ended")),
      log.write({ decide: (transaction) => transaction.erase([erased]) ?? transaction.append(draft()) }),
    ];
    const results = await Promise.allSettled([...writes, inner, ...rest]);
    expect(results.flatMap((result) => result.reason?.code ?? [])).toEqual(["stream-ended"]);
    expect((await log.content([await writes[0], await writes[2], erased])).size).toBe(2);
    const keys = await loadKeys(place.folder);
    expect(await verifyLog({ ...place, keys })).toMatchObject({ ok: true, size: 2802 + 456 });
  });

  it("prepares and decides again on request, but not for ever", async () => {
    const prepare = vi.fn();
    const decide = (transaction) => transaction.append(draft()) && (prepare.mock.calls.length < 3 ? AGAIN : "done");
    expect(await log.write({ prepare, decide })).toBe("done");
    await expect(log.write({ decide: () => AGAIN })).rejects.toMatchObject({ code: "unavailable" });
    expect(log.head.size).toBe(1);
  });

  it("refuses a write whose preparation fails, and no other", async () => {
    const failing = log.write({ prepare: () => Promise.reject(new Error("no such run")), decide: () => 1 });
    const results = await Promise.allSettled([failing, append(log, draft())]);
    expect(results.map((result) => result.status)).toEqual(["rejected", "fulfilled"]);
  });

  it.each([
    ["leaf-too-large", draft("run-1", "é".repeat(33_000))],
    ["malformed", draft("run-1", { text: "\ud800" })],
    ["malformed", draft("run-1", { number: Number.NaN })],
    ["malformed", draft("two\nlines")],
  ])("refuses what is %s and writes nothing", async (code, bad) => {
    await expect(append(log, draft(), bad)).rejects.toMatchObject({ code });
    expect(log.head.size).toBe(0);
  });

  it("takes nothing from a transaction that is used after it was decided", async () => {
    const late = await log.write({ decide: (transaction) => transaction });
    expect(() => late.append(draft())).toThrow("after `decide`");
    expect(log.head.size).toBe(0);
  });

  it("never lets time go back, even across a restart", async () => {
    await append(log, draft());
    now -= 5000;
    await reopen();
    const [leaf] = await append(log, draft());
    expect(leaf.entry.time).toBe("2030-01-01T00:00:00.000Z");
  });

  it("goes on with every stream after a restart, from a snapshot or without one", async () => {
    const firsts = await append(log, draft("reporter"), draft("operations"), draft("governance"));
    await appendMany(log, 2500);
    await append(log, draft("run-1", {}, "closed"), draft("run-2"));
    expect(await place.database.sql`select from stream_snapshot`).toHaveLength(1);
    for (const change of ["select", "update stream_snapshot set heads = '[]'", "delete from stream_snapshot"]) {
      await place.database.sql.unsafe(change);
      await reopen();
      expect([...log.openStreams()].map(({ stream }) => stream)).toEqual(["governance", "run-2"]);
    }
    const nexts = await append(log, draft("reporter"), draft("operations"), draft("governance"));
    expect(nexts.map(({ entry }) => entry.prev)).toEqual(firsts.map(({ hash }) => hash));
    expect(decider.seen).toEqual([]);
  });

  it("loads the streams that a write names before it decides", async () => {
    const decide = vi.fn((transaction) => transaction.append(draft("reporter")));
    await log.write({ streams: ["reporter"], decide });
    expect(decide).toHaveBeenCalledOnce();
  });

  it("appends nothing to an ended stream, however long ago it ended", async () => {
    await append(log, draft("run-1"), draft("run-1", {}, "closed"));
    await expect(append(log, draft("run-1"))).rejects.toMatchObject({ code: "stream-ended" });
    await appendMany(log, 2500, "run-2");
    await append(log, draft("run-2"));
    await reopen();
    const results = await Promise.allSettled([append(log, draft("run-1")), append(log, draft("run-3"))]);
    expect(results.map((result) => result.reason?.code)).toEqual(["stream-ended", undefined]);
  });

  it("keeps content encrypted, and opens it with its salt", async () => {
    const content = { iban: "DE89370400440532013000", note: "two\nlines" };
    const salt = new Uint8Array(32).fill(7);
    const ref = await store(content, salt);
    expect(ref.commitment).toBe(computeCommitment(portableSha256, salt, content));
    const opening = { content, salt: Buffer.from(salt).toString("base64url") };
    expect(await log.content([ref])).toEqual(new Map([[ref.commitment, opening]]));
    const [{ ciphertext }] = await place.database.sql`select ciphertext from vault`;
    expect(ciphertext.includes("DE89")).toBe(false);
    expect((await store(content)).commitment).not.toBe((await store(content)).commitment);
  });

  it("erases single values, from one row by two writes at once", async () => {
    const refs = await log.write({
      decide(transaction) {
        const at = transaction.append(draft()).entry.index;
        return ["a", "b", "c"].map((content) => ({ at, commitment: transaction.commit(content) }));
      },
    });
    await store("d");
    await Promise.all([erase(refs[0]), erase(refs[2])]);
    expect([...(await log.content(refs)).keys()]).toEqual([refs[1].commitment]);
    const left = [];
    for await (const page of log.scanContent(0, log.head.size)) {
      for (const { at, openings } of page) left.push([at, ...[...openings.values()].map(({ content }) => content)]);
    }
    expect(left).toEqual([
      [0, "b"],
      [1, "d"],
    ]);
  });

  it("refuses damaged content, and only the write that would erase from it", async () => {
    const ref = await store("a");
    await place.database.sql`update vault set ciphertext = ciphertext || '\\x00'::bytea`;
    await expect(log.content([ref])).rejects.toMatchObject({ code: "tampered", index: 0 });
    const results = await Promise.allSettled([erase(ref), append(log, draft())]);
    expect(results.map((result) => result.reason?.code)).toEqual(["tampered", undefined]);
  });

  it("keeps texts by digest", async () => {
    const text = 'allow any -> "é" \\ {}\n';
    const keep = () =>
      log.write({ decide: (transaction) => transaction.append(draft("run-1", transaction.keep(text))) });
    await Promise.all([keep(), keep()]);
    const digest = textDigest(portableSha256, text);
    expect(await log.text(digest)).toBe(text);
    await place.database.sql`update texts set text = 'allow all'`;
    await expect(log.text(digest)).rejects.toMatchObject({ code: "tampered" });
    await expect(log.text("0".repeat(64))).rejects.toMatchObject({ code: "not-found" });
  });

  it("repeats the reply for an idempotency key, within a batch and after a restart", async () => {
    expect(await Promise.all([once("k", "pay"), once("k", "pay")])).toEqual([{ wrote: [0, 1] }, { repeated: [0, 1] }]);
    await reopen();
    expect(await once("k", "pay")).toEqual({ repeated: [0, 1] });
    await expect(once("k", "pay more")).rejects.toMatchObject({ code: "idempotency-conflict" });
    expect(log.head.size).toBe(2);
  });

  it("keeps one plan for looking up keys, and leaves the session's settings as they were", async () => {
    for (let key = 0; key < 40; key += 1) await once(`key ${key}`, "pay");
    const plans = await place.database.urgent`
      select custom_plans::int, current_setting('enable_seqscan') as scans from pg_prepared_statements
      where statement like '%select wanted as key%' and statement not like '%pg_prepared%'`;
    expect([...plans]).toEqual([{ custom_plans: 0, scans: "on" }]);
  });

  it("answers every write of batches that follow each other, and only once it is stored", async () => {
    const stored = async (client) => {
      for (let round = 0; round < 3; round += 1) {
        const [leaf] = await append(log, draft(`run-${client}`));
        expect(log.head.size).toBeGreaterThan(leaf.entry.index);
      }
    };
    // More than one batch takes, so that the next is always waiting.
    await Promise.all(Array.from({ length: 300 }, (_, client) => stored(client)));
    expect(await readWhole(log)).toHaveLength(900);
  });

  it("grants nothing for a forged idempotency row", async () => {
    await once("blocked", "pay");
    await once("allowed", "pay");
    await withoutTriggers(place.database, "update idempotency_keys set first = 2");
    await expect(once("blocked", "pay")).rejects.toMatchObject({ code: "tampered" });
  });

  it("refuses a sender that has its share of the queue, and decides another's write ahead of its backlog", async () => {
    const decided = [];
    const write = (sender, bytes) => log.write({ sender, bytes, decide: () => decided.push(sender) });
    const flood = Array.from({ length: 7 }, () => write("flood", MAX_WAITING_BYTES / 16));
    await expect(write("flood", MAX_WAITING_BYTES / 16)).rejects.toMatchObject({ code: "queue-full" });
    await Promise.all([...flood, write("quiet", 500)]);
    expect(decided.indexOf("quiet")).toBe(1);
  });

  it("finishes waiting writes when it closes, and refuses new ones", async () => {
    const waiting = append(log, draft());
    await log.close();
    expect([log.head.size, (await waiting).length]).toEqual([1, 1]);
    await expect(append(log, draft())).rejects.toMatchObject({ code: "closed" });
  });
});
