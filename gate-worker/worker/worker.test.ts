import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { DATABASES, POSTGRES, withoutPostgres, withoutTriggers } from "../../db/database.testing.ts";
import { payment } from "../approvals/treasury.testing.ts";
import { searchValue } from "../audit/forensics/search/search.ts";
import { listView } from "../audit/queries/list.ts";
import { testExplorer } from "../audit/queries/story.testing.ts";
import { readTotals } from "../audit/queries/totals.ts";
import { VIEWS } from "../audit/queries/view.ts";
import { openServices } from "../core/open-services.ts";
import { LISTED_IBAN, OTHER_IBAN } from "../core/services.testing.ts";
import { project } from "./catch-up.ts";
import { Patrol } from "./checks/patrol.ts";
import { follow } from "./follow.ts";
import { replayAll } from "./full-replay.ts";
import { dropProjections } from "./position.ts";
import { reached } from "./reached.ts";
import { TokenRows } from "./search/blocks.ts";
import { clearTokens, insertTokens, selectHolders } from "./search/token-rows.ts";
import { createRowTokeniser, createTokeniser } from "./search/tokens.ts";
import { replayStatus } from "./status.ts";
import { runningWorker } from "./worker.ts";

describe.each(DATABASES)("the worker, on $name", (kind) => {
  let story;
  const services = () => story.deployment.services;
  const everything = () =>
    Promise.all(VIEWS.map((view) => listView(services(), story.console(), view, {}, { limit: 500 })));
  const countAltered = async () =>
    (await story.ofType("finding.raised")).filter(({ body }) => body.rule === "projection-altered").length;
  beforeAll(async () => {
    story = await testExplorer(kind);
  });
  afterAll(() => story.deployment.destroy());

  /** Appends to a run as a faulty or dishonest gate would: with the log's keys, and past the rules. */
  async function forge(model, change) {
    const { stream, actor, type, body } = structuredClone(model);
    const { entry } = await services().gate.write(
      (transaction) => transaction.append({ stream, actor, type, body: change(body, transaction) }),
      {},
    );
    await story.catchUp();
    return (await story.ofType("finding.raised")).filter(({ index }) => index > entry.index).map((event) => event.body);
  }

  test("goes on after a restart from where it was, in the middle of a run", async () => {
    const request = await story.request();
    await request.sign(story.bea);
    await story.catchUp();
    const { size } = services().log.head;
    await story.deployment.restart();
    await request.sign(story.cem);
    await request.resume();
    const read = vi.spyOn(services().log, "read");
    await story.catchUp();
    expect(read.mock.calls.map(([from]) => from)).toEqual([size]);
    const { stateDigest, events } = await replayAll(services());
    expect(await replayStatus(services())).toMatchObject({
      events,
      stateDigest,
      divergences: 0,
      lastFull: { divergences: 0, withoutContent: 0 },
    });
  });

  test("writes the same whether it takes events one by one or all at once", async () => {
    for (let count = 0; count < 36; count++) {
      await story.agent.post("/v1/runs", {});
      await story.catchUp();
    }
    expect((await services().database.sql`select from term_segments`).length).toBeLessThan(32);
    await story.deployment.restart();
    const [before, status] = [await everything(), await replayStatus(services())];
    await dropProjections(services());
    await story.deployment.restart();
    await project(services(), services().log.head.size);
    expect([await everything(), await replayStatus(services())]).toEqual([before, status]);
  });

  test.each([
    ["another version's projections", "update worker_position set version = 'older'; delete from run_tallies", 0],
    ["an altered segment", "update term_segments set data = data || '\\x00'::bytea", 1],
    ["a removed segment", "delete from term_segments", 1],
    ["a removed position", "delete from worker_position", 1],
    ["a forged position", "update worker_position set size = 0", 1],
  ])("rebuilds after %s, and until then claims to cover nothing", async (_, statements, findings) => {
    const rows = async () =>
      (await everything()).filter((_, at) => ["calls", "runs"].includes(VIEWS[at])).map((page) => page.rows);
    const [before, raised] = [await rows(), await countAltered()];
    await withoutTriggers(services().database, statements);
    await story.deployment.restart();
    expect(await reached(services(), 1, 0)).toBe(false);
    const info = vi.spyOn(services().logger, "info");
    await story.catchUp();
    expect([await rows(), await countAltered()]).toEqual([before, raised + findings]);
    if (findings === 0)
      expect(info.mock.calls.join()).toContain("rebuilt from event 0, because they are of another version");
  });

  test("in the background, finds that outcomes were hidden, and brings them back", async () => {
    const isDue = vi.spyOn(Patrol.prototype, "isDue", "get").mockReturnValue(true);
    const raised = await countAltered();
    await services().database.sql`delete from event_links where type = 'call.finished'`;
    const stop = follow(services());
    await expect.poll(countAltered, { timeout: 20_000 }).toBe(raised + 1);
    await stop();
    isDue.mockRestore();
    await story.catchUp();
    const { rows } = await listView(services(), story.console(), "calls", {}, { limit: 500 });
    expect(rows.map(({ outcome }) => outcome)).toContain("ok");
  });

  test("holds no content in a projection", async () => {
    await story.pay("123.45 EUR");
    await story.catchUp();
    const { inflateRawSync } = await import("node:zlib");
    const { sql } = services().database;
    const rows = [await sql`table worker_position`, await sql`table event_links`, await sql`table run_tallies`];
    const stored = JSON.stringify(rows) + (await sql`table term_segments`).map(({ data }) => inflateRawSync(data));
    expect(stored).toContain("sepa_pay");
    expect(stored).not.toMatch(new RegExp(`${LISTED_IBAN}|${OTHER_IBAN}|123\\.45|ada@|Invoice|BANK`));
  });

  test("takes fewer events at a time where their content is large", async () => {
    const { path } = await story.play([], { close: false });
    await story.catchUp();
    const { size } = services().log.head;
    for (const letter of "abc")
      await story.agent.post(`${path}/sources`, {
        source: "history",
        content: letter.repeat(2.5 * 2 ** 20),
        read: false,
      });
    await story.agent.post(`${path}/close`);
    expect(await runningWorker(services()).step()).toBe(size + 2);
    await story.catchUp();
  });

  test("over several pages, checks every event once and finds all content, also of a write that pages cut", async () => {
    const reporter = await story.deployment.client("report");
    const data = (number) => ({ stream: "other", type: "paid", data: `Order B-${1000 + number} of lot L-7777` });
    const { size } = services().log.head;
    for (const first of [0, 800])
      await reporter.post(
        "/v1/events",
        Array.from({ length: 800 }, (_, n) => data(first + n)),
      );
    await story.pay("1 EUR");
    expect(await runningWorker(services()).step()).toBe(size - (size % 512) + 512);
    await story.catchUp();
    const search = (value) => searchValue(services(), story.console(), { value });
    expect([(await search("L-7777")).total, (await search("B-2599")).total]).toEqual([1600, 1]);
    const { stateDigest, events } = await replayAll(services());
    expect(await replayStatus(services())).toMatchObject({ events, stateDigest, divergences: 0 });
  });

  test("finds a value in every period of a very long log, and only within the bounds", async () => {
    const { keys, database } = services();
    const indexes = [2 ** 18 - 1, 2 ** 18, 3_000_000, 20_000_000];
    const rows = new TokenRows(createRowTokeniser(keys));
    for (const index of indexes) rows.add({ event: { index }, level: "secret", content: ["Far away", `At ${index}`] });
    await insertTokens(database.drizzle, rows.finish());
    const find = async (texts, first, until) => {
      const tokens = texts.map((text) => `text ${text}`).map(createTokeniser(keys));
      return (await selectHolders(database.drizzle, tokens, first, until)).get("secret")?.ascending();
    };
    expect(await find(["far away"], 0, 20_000_001)).toEqual(indexes);
    expect(await find(["far away"], 0, 3_000_000)).toEqual(indexes.slice(0, 2));
    expect(await find(["far away"], 2 ** 18 - 9, 2 ** 18 + 9)).toEqual(indexes.slice(0, 2));
    expect(await find(["at 3000000", "at 20000000"], 2 ** 20, 2 ** 25)).toEqual(indexes.slice(2));
    await clearTokens(database.drizzle, indexes);
    expect(await find(["far away"], 0, 2 ** 25)).toBeUndefined();
  });

  test("takes erased content for no divergence, and forgets the names and amounts that it held", async () => {
    const { run } = await story.pay("5 EUR", { person: "eve@example.com" });
    await story.catchUp();
    const totals = () => readTotals(services(), story.console(), { query: `run:${run}` });
    expect(await totals()).toMatchObject({ currencies: [{ allowed: "5.00" }] });
    expect(JSON.stringify(await everything())).toContain("eve@");
    const { stateDigest } = await replayAll(services());
    const [opened, prompt] = (await story.deployment.events()).filter(({ stream }) => stream.endsWith(run));
    const paid = (await story.ofType("call.decided")).at(-1);
    await services().gate.record((recorder) => {
      recorder.erase([
        { at: paid.index, commitment: paid.body.arguments[1].content },
        { at: opened.index, commitment: opened.body.details },
        { at: prompt.index, commitment: prompt.body.content },
      ]);
      recorder.append("content.erased", "console", { cause: "run", items: 3, events: [[opened.index, paid.index]] });
    });
    await story.catchUp();
    expect(await replayAll(services())).toMatchObject({ divergences: 0, withoutContent: 5, stateDigest });
    expect(JSON.stringify(await everything())).not.toContain("eve@");
    expect(await totals()).toMatchObject({ currencies: [], erased: 1 });
  });

  test("finds a block that was recorded as an allow, by both checks", async () => {
    await story.play([payment()], { close: false });
    const blocked = (await story.ofType("call.decided")).at(-1);
    const findings = await forge(blocked, ({ block, request, ...body }) => ({ ...body, verdict: "allow" }));
    expect(findings).toMatchObject([
      { rule: "replay-divergence", severity: "critical", system: "payables" },
      {
        rule: "broken-invariant",
        detail: expect.stringContaining("Untrusted data was allowed into a critical argument"),
      },
      { rule: "replay-divergence", detail: expect.stringContaining("request.opened event") },
    ]);
  });

  test("finds a fact that the content does not bear out", async () => {
    await story.play([{ tool: "read_invoice", arguments: { path: "8.pdf" } }], { close: false });
    const [call, finished] = (await story.deployment.events()).slice(-2);
    const findings = await forge(call, (body, transaction) => ({
      ...body,
      arguments: [{ name: "path", content: transaction.commit({ not: "a text" }) }],
      decider: { ...body.decider, context: finished.index },
      link: { ...body.link, after: finished.index },
    }));
    expect(findings).toMatchObject([
      { detail: expect.stringContaining("The content gives another facts.arguments.0.conforms") },
    ]);
  });

  test("finds a leaf that is no event, and goes on past it", async () => {
    await story.pay("1 EUR", { close: false });
    const findings = await forge((await story.ofType("call.decided")).at(-1), () => ({}));
    expect(findings).toMatchObject([{ detail: expect.stringContaining("It is no event") }]);
    const [events] = await everything();
    expect(events.coverage.size).toBe(services().log.head.size);
    expect(events.rows[1].summary).toMatch(/no event/);
    const { divergences, stateDigest } = await replayAll(services());
    expect(await replayStatus(services())).toMatchObject({ divergences, stateDigest });
  });

  test("reports altered content, and goes on past it", async () => {
    await story.pay("1 EUR");
    const altered = (await story.ofType("value.attested")).at(-1).index;
    await withoutTriggers(
      services().database,
      `update vault set ciphertext = ciphertext || '\\x00'::bytea where first = ${altered}`,
    );
    await story.catchUp();
    expect((await story.deployment.events()).at(-1).body).toMatchObject({ rule: "ledger-damaged", events: [altered] });
    expect(await reached(services(), services().log.head.size, 0)).toBe(true);
  });

  test("in the background, stops at a leaf that was edited and raises a finding", async () => {
    await story.pay("1 EUR");
    const edited = services().log.head.size - 2;
    await withoutTriggers(
      services().database,
      `update events set leaf = replace(leaf, '"ok"', '"error"') where index = ${edited}`,
    );
    const stop = follow(services());
    const newest = async () => (await services().log.leaves([services().log.head.size - 1]))[0].entry.body;
    await expect.poll(newest, { timeout: 20_000 }).toMatchObject({ rule: "ledger-damaged", events: [edited] });
    await stop();
    expect((await replayStatus(services())).events).toBeLessThanOrEqual(edited);
    await expect(replayAll(services())).rejects.toThrow(`Event ${edited} is not the one that was committed`);
  });
});

test.skipIf(withoutPostgres)("of two instances one works, and the other takes over when it stops", async () => {
  const story = await testExplorer(POSTGRES);
  const first = story.deployment.services;
  const second = await openServices({ ...story.deployment.place, publicUrl: first.publicUrl });
  const standby = vi.spyOn(runningWorker(second), "step");
  const stopFirst = follow(first);
  expect(await reached(first)).toBe(true);
  const stopSecond = follow(second);
  try {
    await story.pay("1 EUR");
    expect(await reached(second, first.log.head.size)).toBe(true);
    await setTimeout(300);
    expect(standby).not.toHaveBeenCalled();
    await stopFirst();
    await story.pay("2 EUR");
    expect(await reached(first)).toBe(true);
    expect((await replayStatus(first)).stateDigest).toBe((await replayAll(first)).stateDigest);
  } finally {
    await Promise.all([stopFirst(), stopSecond()]);
    await second.log.close();
    await story.deployment.destroy();
  }
});

test.skipIf(withoutPostgres)("beside a busy gate it takes one page at a time, and still reaches the head", async () => {
  const story = await testExplorer(POSTGRES);
  let isBusy = true;
  const services = Object.assign(story.deployment.services, { isGateBusy: () => isBusy });
  const steps = vi.spyOn(runningWorker(services), "step");
  const stop = follow(services);
  try {
    await story.pay("1 EUR");
    const { size } = services.log.head;
    await expect.poll(async () => (await replayStatus(services)).events, { timeout: 60_000 }).toBe(size);
    const [mayGoOn] = steps.mock.lastCall;
    expect(mayGoOn()).toBe(false);
    isBusy = false;
    expect(mayGoOn()).toBe(true);
  } finally {
    await stop();
    await story.deployment.destroy();
  }
});
