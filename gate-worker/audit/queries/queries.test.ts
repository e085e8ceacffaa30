import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DATABASES } from "../../../db/database.testing.ts";
import { requireTree } from "../../../flow/governance/state.ts";
import { catalogPolicy } from "../../agents/catalog/catalog.ts";
import { payment } from "../../approvals/treasury.testing.ts";
import { erase } from "../../compliance/erasure/erase.ts";
import { previewErasure } from "../../compliance/erasure/preview.ts";
import { LISTED_IBAN, OTHER_IBAN, SUPPLIERS } from "../../core/services.testing.ts";
import { revokeGrant } from "../../governance/people/grants.ts";
import { readShownContent } from "../../worker/content.ts";
import { exportView } from "../api/export-view.ts";
import { revealContent } from "../api/reveal.ts";
import { detail } from "../api/wire/event.ts";
import * as people from "../api/wire/principals.ts";
import * as wire from "../api/wire/views.ts";
import { found, trace } from "../forensics/wire.ts";
import { addNote } from "../note.ts";
import { listAccess } from "./access.ts";
import { checkList } from "./check-list.ts";
import { eventDetail } from "./event-detail.ts";
import { readCompletions, readFacets } from "./facets.ts";
import { readHeatMap } from "./heat-map.ts";
import { atOneMoment } from "./inquiry.ts";
import { formatQuery } from "./language/syntax.ts";
import { listView, sampleView } from "./list.ts";
import { readOverview } from "./overview.ts";
import { listPrincipals, readPrincipal } from "./principals.ts";
import { ruleUses } from "./rule-uses.ts";
import { testExplorer } from "./story.testing.ts";
import { readTimeline } from "./timeline.ts";
import { readTotals } from "./totals.ts";
import { VIEWS } from "./view.ts";

describe.each(DATABASES)("the explorer's queries, on $name", (kind) => {
  let story;
  let services;
  let auditor;
  let signed;
  let requests;
  const list = (view, query = "", paging = {}, reader = auditor) =>
    listView(services, reader, view, { query }, { limit: 500, ...paging });
  const indexes = async (view, query) => (await list(view, query)).rows.map(({ index }) => index);

  beforeAll(async () => {
    story = await testExplorer(kind);
    ({ services } = story.deployment);
    const { bea, cem, dov } = story;
    auditor = await story.reader({ roles: ["auditor"], clearance: "confidential" });
    const policy = catalogPolicy("payments").text.replace(/ when amount <= .*/, "");
    await story.deployment.system("other", { policy, files: { "lists/suppliers.csv": SUPPLIERS } });
    const stranger = await story.deployment.client("gate:other", "attest:user.prompt");

    // Half past midnight in Berlin, on the day that its clocks go back.
    story.deployment.clock.now = Date.parse("2094-10-30T22:30:00Z");
    await story.pay("0.10 EUR");
    await story.pay("0.20 EUR", { person: "=cmd|' /C calc'!A0" });
    await story.pay("7.125 USD", { agent: stranger, person: "zed@example.com", silent: true });
    const expired = await story.request({ call: payment(OTHER_IBAN, "1.00 EUR") });

    story.pass(25 * 3600);
    const used = await story.request({ call: payment(OTHER_IBAN, "900.00 EUR") });
    story.pass(60);
    await used.sign(bea);
    story.pass(60);
    await used.sign(cem);
    signed = await used.resume();
    await story.agent.post(`${used.path}/calls/${signed.call}/outcome`, { reference: "BANK-9" });
    const rejected = await story.request({ call: payment(OTHER_IBAN, "2.00 EUR") });
    story.pass(20);
    await rejected.sign(bea, "reject");
    const open = await story.request({ call: payment(OTHER_IBAN, "3.00 EUR") });
    const approved = await story.request({ call: payment(OTHER_IBAN, "4.00 EUR") });
    story.pass(30);
    await approved.sign(cem);
    await approved.sign(dov);
    requests = { expired, used, rejected, open, approved };
    await story.catchUp();
  });
  afterAll(() => story.deployment.destroy());

  test("pages through every event in both directions, and knows where each page stands", async () => {
    const all = (await story.deployment.events()).map(({ index }) => index).reverse();
    const down = [];
    for (
      let page = await list("events", "", { limit: 17 });
      ;
      page = await list("events", "", { limit: 17, before: page.older })
    ) {
      expect(page).toMatchObject({
        total: all.length,
        offset: down.length,
        coverage: { size: all.length, head: all.length },
      });
      down.push(...page.rows.map(({ index }) => index));
      if (page.older === null) break;
    }
    const up = [];
    for (
      let page = await list("events", "", { limit: 17, last: true });
      ;
      page = await list("events", "", { limit: 17, after: page.newer })
    ) {
      up.unshift(...page.rows.map(({ index }) => index));
      if (page.newer === null) break;
    }
    expect([down, up]).toEqual([all, all]);
  });

  test("filters as a scan of the leaves does", async () => {
    const calls = (await story.ofType("call.decided")).reverse();
    const scan = (holds) => calls.filter(({ body, time }) => holds(body, time)).map(({ index }) => index);
    expect(await indexes("calls", "verdict:BLOCK tool:sepa_*")).toEqual(scan(({ verdict }) => verdict === "block"));
    expect(await indexes("calls", "-tool:read_invoice -system:other verdict:allow")).toEqual(
      scan(({ tool, system, verdict }) => tool !== "read_invoice" && system !== "other" && verdict === "allow"),
    );
    expect(await indexes("calls", "before:2094-10-31")).toEqual(scan((_, time) => time < "2094-10-31"));
    expect(await indexes("calls", "signer:bea")).toEqual([signed.call]);
    expect(await indexes("calls", "person:ZED@example.com outcome:missing")).toEqual(
      scan(({ system, tool }) => system === "other" && tool === "sepa_pay"),
    );
  });

  test("reads dates and cuts the timeline in one time zone", async () => {
    const count = async (query, timeZone) => (await listView(services, auditor, "runs", { query, timeZone })).total;
    expect([await count("on:2094-10-31", "Europe/Berlin"), await count("on:2094-10-30", "UTC")]).toEqual([4, 4]);
    expect([await count("on:2094-11-01", "Europe/Berlin"), await count("on:2094-11-01", "UTC")]).toEqual([4, 0]);
    const question = { query: "after:2094-09-01", timeZone: "Europe/Berlin" };
    const { buckets, unit } = await readTimeline(services, auditor, "calls", question);
    expect(unit).toBe("day");
    expect(buckets.filter(({ count }) => count > 0)).toEqual([
      { from: "2094-10-30T22:00:00.000Z", until: "2094-10-31T23:00:00.000Z", count: 8, counts: { allow: 7, block: 1 } },
      { from: "2094-10-31T23:00:00.000Z", until: "2094-11-01T23:00:00.000Z", count: 9, counts: { allow: 5, block: 4 } },
    ]);
  });

  test.each(VIEWS)("every facet's count in %s is the size of the list that its click gives", async (view) => {
    const facets = await readFacets(services, auditor, view, {});
    expect(facets.flatMap(({ values }) => values).length).toBeGreaterThan(0);
    for (const { field, values } of facets) {
      for (const { value, count } of values) {
        expect((await list(view, formatQuery([{ field, values: [value], negated: false }]), { limit: 1 })).total).toBe(
          count,
        );
      }
    }
    for (const { field, values } of await readCompletions(services, auditor, view)) {
      if (values[0])
        await list(view, formatQuery([{ field, values: [values[0].value], negated: false }]), { limit: 1 });
    }
  });

  test.each([
    ["verdict:blok", /no verdict "blok". Did you mean block\?/],
    ["tol:sepa_pay", /no filter on calls named "tol". Did you mean tool\?/],
    ["tool:sepa_pai", /Did you mean sepa_pay/],
    ["principal:Nobody", /no person or key named "Nobody"/],
    ["after:2094-11 before:2094-10", /ends before it starts/],
    ["after:30d on:2001-08-03", /after:30d and on:2001-08-03 have no time in common\. Remove one\.$/],
    ["run:abc", /not a run's id/],
    ["rule:x", /whole number/],
  ])("names the cause of %s", async (query, cause) => {
    await expect(list("calls", query)).rejects.toThrow(cause);
  });

  test("links a signer to the payment that used the signature", async () => {
    const { rows } = await list("trust", 'principal:"Bea" kind:signed');
    expect(rows).toMatchObject([
      {
        summary: "Bea and Cem endorsed sepa_pay.iban.",
        answerable: [{ name: "Bea", part: "signer" }, { name: "Cem" }],
        served: {
          index: signed.call,
          amount: { value: "900.00", currency: "EUR" },
          signers: [{ name: "Bea" }, { name: "Cem" }],
          person: { name: "ada@example.com" },
          outcome: "ok",
          reference: { content: "BANK-9" },
        },
      },
    ]);
    for (const { followedBy } of (await list("trust")).rows)
      if (followedBy) await list("calls", followedBy, { limit: 1 });
  });

  test("gives each request the status that the gate gives it", async () => {
    const { rows } = await list("requests");
    for (const [status, request] of Object.entries(requests)) {
      expect([rows.find(({ index }) => index === request.id).status, await request.status()]).toEqual([status, status]);
    }
    expect(rows.find(({ status }) => status === "used")).toMatchObject({ usedBy: signed.call, signatures: [{}, {}] });
    expect((await list("requests", "status:open")).rows).toMatchObject([{ index: requests.open.id }]);
  });

  test("adds up amounts exactly, and only within the reader's clearance", async () => {
    expect(await readTotals(services, auditor, {})).toMatchObject({
      currencies: [
        { currency: "EUR", allowed: "900.30", allowedCalls: 3, blocked: "910.00", blockedCalls: 5 },
        { currency: "USD", allowed: "7.125", allowedCalls: 1, blocked: "0.00", blockedCalls: 0 },
      ],
      hidden: 0,
      erased: 0,
      pending: 0,
    });
    const key = await story.deployment.client("audit");
    await story.catchUp();
    expect((await key.get("/v1/audit/totals")).body).toMatchObject({ currencies: [], hidden: 9 });
  });

  test("keeps a signer's reason as confidential as the request that it may quote", async () => {
    const [signed] = await story.ofType("request.signed");
    const reasonAt = async (clearance) => (await readShownContent(services, [signed], () => clearance))(signed);
    expect(await reasonAt("internal")).toMatchObject([{ value: { state: "hidden", level: "confidential" } }]);
    expect(await reasonAt("confidential")).toMatchObject([{ name: "reason", value: { state: "shown" } }]);
  });

  test("tells how each principal decides and what they answer for", async () => {
    const { rows } = await listPrincipals(services, auditor, {});
    const named = (name) => rows.find((row) => row.name === name);
    expect(named("Bea")).toMatchObject({
      approved: 1,
      rejected: 1,
      approvalRate: 0.5,
      medianSeconds: 40,
      byKind: { signed: 1 },
    });
    expect(named("ada@example.com")).toMatchObject({ injections: 1, bits: 1, approvalRate: null });
    for (const { id, injections } of rows) {
      expect(await checkList(services, auditor, id)).toMatchObject({
        listed: injections,
        inLedger: injections,
        missing: [],
        extra: [],
      });
    }
    const { principals, tools, counts } = await readHeatMap(services, auditor, { query: "kind:signed" });
    expect([principals.map(({ name }) => name).sort(), tools, counts]).toEqual([
      ["Bea", "Cem"],
      ["sepa_pay"],
      [[1], [1]],
    ]);
    await expect(readPrincipal(services, auditor, "bea")).rejects.toThrow(/not a principal's id/);
  });

  test("counts the home page's figures, a run's, and each rule's decisions", async () => {
    expect(await readOverview(services, auditor, { query: "system:payables" })).toMatchObject({
      openRequests: { total: 1 },
      calls: { allowed: 10, blocked: 5, missingOutcome: 0 },
      runs: 7,
      mostBlocked: [{ value: "sepa_pay", count: 5 }],
    });
    expect((await list("runs", "", { last: true, limit: 1 })).rows).toMatchObject([
      { title: { content: "Invoice 7" }, events: 8, calls: 2, blocks: 0, bits: 1 },
    ]);
    const uses = await ruleUses(
      services,
      auditor,
      "payables",
      requireTree(services.gate.governance, "payables").body.policy,
    );
    const endorsing = uses.find(({ text }) => text.startsWith("endorse sepa_pay.iban"));
    expect([endorsing.allowed, (await list("calls", endorsing.query)).total]).toEqual([2, 2]);
  });

  test("explains a block by its cause, its rule and its request", async () => {
    const [blocked] = await indexes("calls", "check:hard-rule");
    await addNote(services, auditor, blocked, "Asked the supplier");
    await story.catchUp();
    expect(await eventDetail(services, auditor, blocked)).toMatchObject({
      call: { check: "hard-rule", arguments: [{ value: { content: OTHER_IBAN }, failed: "hard-rule" }, {}, {}] },
      cause: { type: "call.finished", tool: "read_invoice" },
      request: { status: "approved" },
      policy: { appliedBy: [{ name: "Console" }], rules: [{ text: expect.stringContaining("iban: IBAN critical") }] },
      notes: [{ note: { content: "Asked the supplier" } }],
    });
    await expect(eventDetail(services, auditor, 10 ** 9)).rejects.toThrow(/no event 1000000000/);
  });

  test("shows a reader of one system nothing of another", async () => {
    const narrow = await story.reader({ roles: ["auditor"], systems: ["other"], clearance: "secret" });
    await story.catchUp();
    const answers = [
      await listPrincipals(services, narrow, {}),
      await readOverview(services, narrow),
      await readTotals(services, narrow, {}),
    ];
    for (const view of VIEWS) {
      answers.push(
        await list(view, "", {}, narrow),
        await readFacets(services, narrow, view, {}),
        await readCompletions(services, narrow, view),
      );
    }
    expect(JSON.stringify(answers)).toContain("zed@example.com");
    expect(JSON.stringify(answers)).not.toMatch(/payables|ada@|"Bea"|EUR|Asked the supplier/);
    await expect(eventDetail(services, narrow, signed.call)).rejects.toThrow(/in the systems that you may read/);
    await expect(revealContent(services, narrow, signed.call)).rejects.toThrow(/no event/);
    await expect(list("calls", "system:payables", {}, narrow)).rejects.toThrow(/no system "payables"/);
  });

  test("hides content above a clearance until an auditor asks for it on the record", async () => {
    const [junior, operator] = [
      await story.reader({ roles: ["auditor"] }),
      await story.reader({ roles: ["operator"] }),
    ];
    await story.catchUp();
    const answers = [
      await list("calls", "", {}, junior),
      await list("trust", "", {}, junior),
      await eventDetail(services, junior, signed.call),
    ];
    expect(JSON.stringify(answers)).not.toMatch(new RegExp(`${OTHER_IBAN}|${LISTED_IBAN}|900.00|BANK-`));
    await expect(revealContent(services, operator, signed.call)).rejects.toThrow(/auditor or compliance/);
    expect((await revealContent(services, junior, signed.call, "A sample"))[0].value).toEqual({
      state: "shown",
      content: OTHER_IBAN,
    });
    expect(await story.ofType("content.revealed")).toMatchObject([{ actor: junior.id, body: { event: signed.call } }]);
  });

  test("says who held which access on a day, and when it was last used", async () => {
    const place = services.gate.governance.people.get(story.dov.person).grants[0].given.index;
    story.pass(24 * 3600);
    await revokeGrant(services, "console", place);
    await story.catchUp();
    const placeOn = async (day) =>
      (await listAccess(services, auditor, { day, holder: story.dov.person })).find(({ kind }) => kind === "group");
    expect(await placeOn("2094-10-30")).toMatchObject({
      what: "treasury",
      grantedBy: { name: "Console" },
      lastUsed: null,
    });
    expect(await placeOn("2094-11-01")).toMatchObject({ lastUsed: { time: expect.stringContaining("2094-10-31") } });
    expect([await placeOn("2094-11-02"), await placeOn("2001-01-01")]).toEqual([undefined, undefined]);
  });

  test("draws the same sample from the same seed, out of the view alone", async () => {
    const draw = async (seed) =>
      (await sampleView(services, auditor, "calls", { query: "verdict:allow" }, { seed, size: 5 })).rows.map(
        ({ index }) => index,
      );
    const sample = await draw("2094");
    expect(new Set(sample).size).toBe(5);
    expect(await indexes("calls", "verdict:allow")).toEqual(expect.arrayContaining(sample));
    expect(await draw("2094")).toEqual(sample);
    expect(await draw("2095")).not.toEqual(sample);
  });

  test("exports exactly the view, with formulas as text, and records it first", async () => {
    const question = { query: "tool:sepa_pay verdict:allow", timeZone: "Europe/Berlin" };
    const { size, root } = services.log.head;
    const { body } = await exportView(services, auditor, "calls", question, { format: "csv" });
    expect(await story.ofType("view.exported")).toMatchObject([
      { actor: auditor.id, body: { view: "calls", format: "csv", timeZone: "Europe/Berlin", rows: 4, size, root } },
    ]);
    const text = Buffer.from(await new Response(body).arrayBuffer()).toString();
    expect(text).toMatch(/^\uFEFF"Event",.*\r\n/);
    const { data } = Papa.parse(text, { header: true, skipEmptyLines: true });
    await story.catchUp();
    expect(data.map(({ Event }) => Number(Event))).toEqual(await indexes("calls", question.query));
    expect(data[2]).toMatchObject({
      "Acting for": "'=cmd|' /C calc'!A0",
      Amount: "0.20",
      "Time (Europe/Berlin)": "2094-10-31 00:30:00",
    });
  });

  test("does not let an agent's word for a person take over a signer's name", async () => {
    await story.pay("1 EUR", { person: "Bea" });
    await story.catchUp();
    await expect(list("trust", "principal:Bea")).rejects.toThrow(/fits 2 principals/);
    expect((await list("trust", "principal:bea@example.com kind:signed")).total).toBe(1);
    const facets = await readFacets(services, auditor, "trust", { query: "kind:signed" });
    expect(facets.find(({ field }) => field === "principal").values).toContainEqual(
      expect.objectContaining({ label: "Bea", value: story.bea.person }),
    );
  });

  test("answers in /v1 to a key with the audit right, and to no other", async () => {
    const key = await story.deployment.client("audit");
    await story.catchUp();
    const { paths } = (await key.get("/v1/openapi.json")).body;
    const routes = Object.entries(paths).filter(([path]) =>
      /^\/audit\/(views|events|principals|totals|overview|heat-map|access)/.test(path),
    );
    expect(routes).toHaveLength(14);
    for (const [template, methods] of routes) {
      const query =
        { sample: "?seed=1&size=2", export: "?format=jsonl", newer: "?at=9@2094-10-31T00:00:00.000Z" }[
          template.split("/").at(-1)
        ] ?? "";
      const path = `/v1${template.replace("{view}", "calls").replace("{index}", signed.call).replace("{principal}", "console")}${query}`;
      const method = Object.keys(methods)[0].toUpperCase();
      const statusFor = async ({ secret }) =>
        (await story.deployment.app.request(path, { method, headers: { authorization: `Bearer ${secret}` } })).status;
      expect([path, await statusFor(key), await statusFor(story.agent)]).toEqual([path, 200, 403]);
      await story.catchUp();
    }
    expect((await key.get("/v1/audit/views/calls?query=verdict:block&limit=2")).body).toMatchObject({
      total: 5,
      rows: [{}, {}],
    });
    expect((await key.get("/v1/audit/views/calls?q=verdict:block")).body.detail).toMatch(/Unrecognized key: "q"/);
  });

  test("sends no field in /v1 that its schema does not name", async () => {
    const key = await story.deployment.client("audit");
    await story.catchUp();
    const replies = [
      ...VIEWS.map((view) => [`views/${view}?limit=500`, wire.page]),
      ["views/calls/facets?query=verdict:block", wire.facets],
      ["views/calls/timeline", wire.timeline],
      ["totals", wire.totals],
      ["overview", wire.overview],
      ["principals", people.principals],
      ["principals/console/check", people.listCheck],
      ["heat-map", people.heatMap],
      ["access", people.access],
      ...[0, signed.call, requests.used.id, requests.used.id - 1].map((index) => [`events/${index}`, detail]),
      ...["read_invoice", signed.call, "console"].map((from) => [`trace?from=${from}`, trace]),
    ];
    for (const [path, schema] of replies) {
      const { body } = await key.get(`/v1/audit/${path}`);
      expect(schema.parse(body), path).toEqual(body);
    }
    const hits = await key.post("/v1/audit/search", { value: OTHER_IBAN, aboveClearance: true });
    expect(hits.total).toBeGreaterThan(0);
    expect(found.parse(hits)).toEqual(hits);
  });

  test("answers a page's queries as of one moment", async () => {
    const reader = atOneMoment(story.console());
    const { total } = await list("calls", "", {}, reader);
    await story.pay("5.00 CHF");
    await story.catchUp();
    expect((await list("calls", "", {}, reader)).total).toBe(total);
    expect((await list("calls")).total).toBe(total + 2);
  });

  test("takes an erased amount out of the totals, and keeps the others", async () => {
    const { run } = await story.pay("11.00 CHF");
    await story.catchUp();
    const inFrancs = async () => {
      const { currencies, erased } = await readTotals(services, auditor, {});
      return [currencies.find(({ currency }) => currency === "CHF").blocked, erased];
    };
    const before = await inFrancs();
    const target = { cause: "run", run };
    const { digest } = await previewErasure(services, "console", { target });
    await erase(services, "console", { target, previewed: digest, reason: "Case 7" });
    await story.catchUp();
    expect(before).toEqual(["16.00", 0]);
    expect(await inFrancs()).toEqual(["5.00", 1]);
  });
});
