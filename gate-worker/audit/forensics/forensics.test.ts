import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DATABASES } from "../../../db/database.testing.ts";
import { payment } from "../../approvals/treasury.testing.ts";
import { LISTED_IBAN, OTHER_IBAN } from "../../core/services.testing.ts";
import { checkTables } from "../../worker/checks/check-tables.ts";
import { Patrol } from "../../worker/checks/patrol.ts";
import { createTokeniser } from "../../worker/search/tokens.ts";
import { replayStatus } from "../../worker/status.ts";
import { listView } from "../queries/list.ts";
import { indexOf, testCase } from "./case.testing.ts";
import { searchValue } from "./search/search.ts";
import { traceFrom } from "./trace/trace.ts";

const read = (path) => ({ tool: "read_invoice", arguments: { path } });

describe.each(DATABASES)("forensics, on $name", (kind) => {
  let story;
  let internal;
  beforeAll(async () => {
    story = await testCase(kind);
    internal = await story.reader({ roles: ["auditor"], clearance: "internal" });
  });
  afterAll(() => story.deployment.destroy());

  async function reached(from, reader = story.console()) {
    await story.catchUp();
    const { rows } = await listView(story.services, reader, "calls", { query: `reached:${from}` }, { limit: 500 });
    return rows.map(({ index }) => index).reverse();
  }

  async function search(value, reader = story.console(), more = {}) {
    await story.catchUp();
    return searchValue(story.services, reader, { value, ...more });
  }

  test("a document reaches the calls after it was read, in every run, and none where it was only held", async () => {
    const [first, second, holding] = [await story.open(), await story.open(), await story.open()];
    await first.call(read("before.pdf"));
    const document = await first.attach("A forged invoice");
    const later = await first.call(payment(LISTED_IBAN));
    await second.attach("A forged invoice");
    const child = await second.fork();
    const inChild = await child.call(read("child.pdf"));
    await holding.attach("A forged invoice", false);
    await holding.call(read("unrelated.pdf"));

    expect(await reached(indexOf(document))).toEqual([later.index, inChild.index]);
    expect(await reached("user.attachment")).toEqual([later.index, inChild.index]);
    const trace = await traceFrom(story.services, story.console(), String(indexOf(document)));
    expect(trace).toMatchObject({ calls: 2, wentAhead: 2, copies: { total: 3 } });
  });

  test("under a plan, it reaches only the calls that a child's answer is passed to", async () => {
    const run = await story.open();
    const { plan } = await run.post("plans", { content: "a plan" });
    const document = await run.attach("Total: 12.00 EUR", false);
    const child = await run.fork();
    await child.post("reads", { value: document });
    const { value } = await child.post("values", { content: "12.00 EUR" });
    const { returned } = await child.post("close", { returns: value });
    await run.call(read("other.pdf"), { plan });
    const paying = {
      tool: "sepa_pay",
      arguments: { iban: LISTED_IBAN, reference: "7" },
      handles: { amount: returned.value },
    };
    const paid = await run.call(paying, { plan });
    expect(await reached(indexOf(document))).toEqual([paid.index]);
  });

  test("a signature, its key and its signer reach the call that it let through, and what depends on that", async () => {
    const request = await story.request();
    await request.sign(story.bea);
    await request.sign(story.cem);
    const allowed = indexOf((await request.resume()).call);
    const next = indexOf((await request.decide(read("next.pdf"))).call);
    await (await story.request()).sign(story.dov, "reject");

    const [signature] = await story.ofType("request.signed");
    for (const from of [signature.index, story.bea.key, story.bea.person, "Cem"]) {
      expect(await reached(from)).toEqual([allowed, next]);
    }
    expect(await reached(story.dov.person)).toEqual([]);
  });

  test("a list reaches the calls that it endorsed, and a key all that it made", async () => {
    const { index } = await (await story.open()).call(payment(LISTED_IBAN));
    const tainted = await story.open();
    await tainted.attach("An honest invoice");
    const endorsed = await tainted.call(payment(LISTED_IBAN));
    expect(await reached("suppliers")).toContain(endorsed.index);
    const byKey = await reached(story.planner.id);
    expect(byKey).toEqual(expect.arrayContaining([index, endorsed.index]));
    expect(await reached(story.agent.id)).not.toContain(index);
  });

  test("a trace does not tell that a hidden document equals one that is shown", async () => {
    const shown = await story.open();
    const { value } = await shown.post("sources", { source: "user.prompt", content: "The merger is off" });
    const hidden = await story.open();
    await hidden.attach("The merger is off");
    const { index } = await hidden.call(read("a.pdf"));
    expect(await reached(indexOf(value))).toEqual([index]);
    expect(await reached(indexOf(value), internal)).toEqual([]);
  });

  test("a search lists where a value stands, oldest first, starting with the list that holds it", async () => {
    const { hits, total } = await search("de89 3704 0044 0532 0130 00");
    expect(hits[0]).toMatchObject({ type: "tree.changed", within: ["suppliers"], excerpt: { found: LISTED_IBAN } });
    expect(hits[1]).toMatchObject({ type: "call.decided", within: ["iban"] });
    expect(hits).toHaveLength(total);
  });

  test("content above the clearance is searched only on the record, and stays hidden", async () => {
    expect(await search(OTHER_IBAN, internal)).toMatchObject({ total: 0, hits: [], calls: 0 });
    expect(await story.ofType("value.searched")).toEqual([]);

    const found = await search(OTHER_IBAN, internal, { aboveClearance: true });
    expect(found.hits[0]).toMatchObject({ type: "call.finished", isHidden: true, excerpt: null });
    expect(await story.ofType("value.searched")).toMatchObject([{ actor: internal.id, body: { found: found.total } }]);
    expect(JSON.stringify([found, await story.deployment.events()])).not.toContain(OTHER_IBAN);

    const operator = await story.reader({ roles: ["operator"] });
    await expect(search(OTHER_IBAN, operator, { aboveClearance: true })).rejects.toMatchObject({ code: "forbidden" });
  });

  test("a reader of another system finds and traces nothing here", async () => {
    await story.deployment.system("refunds");
    const narrow = await story.reader({ roles: ["auditor"], systems: ["refunds"], clearance: "secret" });
    expect((await search(OTHER_IBAN, narrow, { aboveClearance: true })).total).toBe(0);
    expect(await reached("read_invoice", narrow)).toEqual([]);
  });

  test("padding a document past what is indexed does not hide a value in it", async () => {
    const padding = Array.from({ length: 5000 }, (_, place) => `p${place}@example.org`).join(" ");
    const document = await (await story.open()).attach(`${padding} thief@example.net`);
    expect(await search("thief@example.net")).toMatchObject({
      hits: [{ index: indexOf(document) }],
      partlySearched: 0,
    });
  });

  test("erasure clears the index, and leaves what was not erased", async () => {
    const run = await story.open();
    const document = await run.attach("Write to gone@example.org");
    await run.attach("Write to kept@example.org");
    await run.post("close");
    const token = createTokeniser(story.services.keys)("email gone@example.org");
    const stored = () => story.services.database.sql`select from value_tokens where strpos(tokens::text, ${token}) > 0`;
    expect((await search("gone@example.org")).total).toBe(1);
    expect(await stored()).toHaveLength(1);

    await story.erase({ cause: "value", event: indexOf(document), matchesOnly: true });
    expect((await search("gone@example.org")).total).toBe(0);
    expect(await stored()).toHaveLength(0);
    expect((await search("kept@example.org")).total).toBe(1);
    const trace = await traceFrom(story.services, story.console(), String(indexOf(document)));
    expect(trace.copies.isErased).toBe(true);
  });

  test("erasure takes one event out of a row of the index, and leaves its neighbours that hold the same value", async () => {
    const run = await story.open();
    const documents = [];
    for (let count = 0; count < 40; count++) documents.push(indexOf(await run.attach(`Ticket T-0815, copy ${count}`)));
    await run.post("close");
    await story.catchUp();
    // The last of a row's 32 events has the sign bit.
    const last = documents.find((index) => index % 32 === 31);
    expect((await search("T-0815")).total).toBe(40);
    await story.erase({ cause: "value", event: last, matchesOnly: true });
    const { total, hits } = await search("T-0815", undefined, { after: last - 2 });
    expect(total).toBe(39);
    expect(hits.map(({ index }) => index)).toEqual(
      documents.filter((index) => index > last - 2 && index !== last).slice(0, 25),
    );
  });

  test("both are in /v1 for the audit right alone, and a search pages to its end", async () => {
    const run = await story.open();
    for (let count = 0; count < 30; count++) await run.post("values", { content: `Ticket T-4711, note ${count}` });
    await story.catchUp();
    const audit = await story.deployment.client("audit");
    await story.catchUp();
    const first = await audit.post("/v1/audit/search", { value: "t-4711" });
    const rest = await audit.post("/v1/audit/search", { value: "t-4711", after: first.next });
    expect([first.total, first.hits.length, rest.hits.length, rest.next]).toEqual([30, 25, 5, null]);
    expect((await audit.get("/v1/audit/trace?from=Bea")).body.ways).toEqual([{ way: "signature", calls: 2 }]);
    expect((await audit.get("/v1/audit/trace?from=0")).body.detail).toContain("nothing depends on");
    expect((await story.agent.get("/v1/audit/trace?from=Bea")).status).toBe(403);
    expect((await story.agent.send("POST", "/v1/audit/search", { value: "abc" })).status).toBe(403);
  });

  test("dependencies that were altered in the database give no answer, and are rebuilt", async () => {
    const run = await story.open();
    const document = indexOf(await run.attach("One more"));
    const { index } = await run.call(read("a.pdf"));
    await story.catchUp();
    await story.services.database.sql`update dependency_segments set data = '' where until > ${document}`;
    await expect(reached(document)).rejects.toThrow("is being rebuilt");
    expect(await reached(document)).toEqual([index]);
    expect((await story.ofType("finding.raised")).at(-1).body.detail).toContain("dependency_segments");
  });

  describe("the tables, checked against the leaves", () => {
    const findings = async () =>
      (await story.ofType("finding.raised")).filter(({ body }) => body.rule === "projection-altered");
    async function checkAll() {
      let outcome = { state: "sound", until: 0, size: 1 };
      while (outcome.state === "sound" && outcome.until < outcome.size)
        outcome = await checkTables(story.services, outcome.until);
      return outcome.state;
    }

    test("agree after all of the above, and nothing is said while the worker has an erasure ahead of it", async () => {
      const run = await story.open();
      const event = indexOf(await run.attach("Ref ZZ-90210"));
      await story.catchUp();
      expect(await checkAll()).toBe("sound");
      await story.erase({ cause: "value", event });
      expect(await checkAll()).not.toBe("altered");
      await story.catchUp();
      const patrol = new Patrol(story.services);
      for (let steps = 0; steps < 8; steps++) await patrol.step();
      expect((await replayStatus(story.services)).lastTableCheck.events).toBe(story.services.log.head.size);
    });

    test.each(
      [
        ["event_links", ({ call }) => `delete from event_links where subject = ${call}`],
        ["event_links", ({ call }) => `insert into event_links values (${call}, 'request.signed', ${call - 1})`],
        ["run_tallies", ({ run }) => `update run_tallies set calls = 0 where run = '${run}'`],
        ["value_tokens", ({ call }) => `delete from value_tokens where block = ${(call + 1) >> 5}`],
        ["value_tokens", ({ call }) => `update value_tokens set level = 'secret' where block = ${(call + 1) >> 5}`],
        [
          "value_tokens",
          ({ call }) => `update value_tokens set tokens = tokens || tokens,
          holders = array_fill(0, array[cardinality(tokens)]) || holders where block = ${(call + 1) >> 5}`,
        ],
        ["term_segments", () => "delete from term_segments where first = 0"],
      ].filter((_, place) => kind === DATABASES[0] || place === 3),
    )("a change to %s is a finding, and pages are right again (%#)", async (table, change) => {
      const run = await story.open();
      const reference = `REF-${story.services.log.head.size}`;
      const { index: call } = await run.call(read("a.pdf"), { outcome: { result: `See ${reference}` } });
      await story.catchUp();
      const before = (await findings()).length;
      await story.services.database.sql.unsafe(change({ call, run: run.run }));
      await search(reference);

      expect(await checkAll()).toBe("altered");
      expect((await findings()).slice(before)).toMatchObject([{ body: { detail: expect.stringContaining(table) } }]);
      expect((await search(reference)).total).toBe(1);
      expect((await listView(story.services, story.console(), "calls", {}, { limit: 1 })).rows[0].outcome).toBe("ok");
    });
  });
});
