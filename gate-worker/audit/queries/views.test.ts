import { createHash } from "node:crypto";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { tableNames } from "../../../db/grants.ts";
import { payment } from "../../approvals/treasury.testing.ts";
import { erase } from "../../compliance/erasure/erase.ts";
import { previewErasure } from "../../compliance/erasure/preview.ts";
import { LISTED_IBAN, OTHER_IBAN } from "../../core/services.testing.ts";
import { exportView } from "../api/export-view.ts";
import { checkList } from "./check-list.ts";
import { eventDetail } from "./event-detail.ts";
import { readCompletions, readFacets } from "./facets.ts";
import { parseAmountTerm } from "./language/amount-term.ts";
import { listView, sampleView } from "./list.ts";
import { countNewerRows } from "./newer.ts";
import { forgetView, listSavedViews, saveView } from "./saved/saved-views.ts";
import { noticeNewRows } from "./saved/watch.ts";
import { openQuery, sealQuery } from "./sealed-query.ts";
import { testExplorer } from "./story.testing.ts";
import { readTimeline } from "./timeline.ts";
import { readTotals } from "./totals.ts";

let story;
let services;
let auditor;
let junior;
let narrow;
let dollars;

const list = (query, { view = "calls", reader = auditor, at = undefined, ...paging } = {}) =>
  listView(services, reader, view, { query, at }, { limit: 500, ...paging });
const amountsIn = ({ rows }) => rows.map(({ amount }) => amount && `${amount.value} ${amount.currency}`);
const amounts = async (query, options = {}) => amountsIn(await list(query, options));
const download = async (question, order) => {
  const { body } = await exportView(services, auditor, "calls", question, order);
  return new Response(body).text();
};

async function eraseAll(target) {
  const { digest } = await previewErasure(services, "console", { target });
  await erase(services, "console", { target, previewed: digest, reason: "Case 7" });
  await story.catchUp();
}

beforeAll(async () => {
  story = await testExplorer();
  ({ services } = story.deployment);
  await story.deployment.system("other");
  auditor = await story.reader({ roles: ["auditor"], clearance: "confidential" });
  junior = await story.reader({ roles: ["auditor"] });
  narrow = await story.reader({ roles: ["auditor"], systems: ["other"], clearance: "secret" });
  const paid = ["100.00 EUR", "5000.00 EUR", "5000.01 EUR", "100 EUR", "20000 EUR"];
  await story.play(paid.map((amount) => payment(LISTED_IBAN, amount)));
  dollars = await story.play([payment(OTHER_IBAN, "7000.00 USD")], { person: "zed@example.com" });
  for (const model of ["Model-B", "model-a"]) await story.agent.post("/v1/runs", { model });
  await story.catchUp();
});
afterAll(() => story.deployment.destroy());

describe("content", () => {
  test.each([
    ["amount:>5000", ["7000.00 USD", "20000 EUR", "5000.01 EUR"]],
    ["amount:>=5000 amount:<20000 currency:eur", ["5000.01 EUR", "5000.00 EUR"]],
    ['amount:">5000 EUR"', ["20000 EUR", "5000.01 EUR"]],
    ["amount:100", ["100 EUR", "100.00 EUR"]],
    ["amount:5000..7000 -currency:EUR", ["7000.00 USD"]],
    ["has:amount -amount:100..", []],
    ['iban:"gb33 bukb 2020 1555 5555 55"', ["7000.00 USD"]],
    ["iban:*3000 has:request", ["20000 EUR", "5000.01 EUR"]],
    ["reference:bank-1 amount:>100", ["5000.00 EUR"]],
    ['reference:"invoice  7" currency:USD,CHF', ["7000.00 USD"]],
  ])("%s", async (query, expected) => expect(await amounts(query)).toEqual(expected));

  test.each([
    ["amount:>5,000", /without commas/],
    ["amount:>5.000", /thousands or decimals/],
    ["amount:>5 000", /quotes/],
    ["amount:>5000 EUR", /quotes/],
    ["amount:9..1", /ends before/],
    ["amount:..", /not an amount/],
    ["iban:DE89 3704 0044 0532 0130 00", /quotes/],
    ["iban:DE89370400440532013001", /check digits/],
    ["currency:€", /three letters/],
    ["model:model-c", /Did you mean/],
  ])("%s is refused with its cause", (query, cause) => expect(list(query)).rejects.toThrow(cause));

  test("compares amounts beyond a float's precision", () => {
    expect(parseAmountTerm([">999999999999999999.99999998"]).least).toBe(10n ** 26n - 1n);
  });

  test("counts facets under the filter, and finds and sorts runs by their model", async () => {
    const [verdicts] = await readFacets(services, auditor, "calls", { query: "amount:>=5000 verdict:allow" });
    expect(verdicts.values).toMatchObject([
      { value: "block", count: 3 },
      { value: "allow", count: 1 },
    ]);
    const models = async (query, sort) => (await list(query, { view: "runs", sort })).rows.map(({ model }) => model);
    expect(await models("model:model-b")).toEqual(["Model-B"]);
    expect(await models("", "-model")).toEqual(["Model-B", "model-a", null, null]);
    expect(JSON.stringify(await readCompletions(services, narrow, "runs"))).not.toContain("model-a");
  });

  test("pages by amount in both directions, with rows that have none last", async () => {
    const sorted = ["20000 EUR", "7000.00 USD", "5000.01 EUR", "5000.00 EUR", "100 EUR", "100.00 EUR", null, null];
    let page = await list("", { sort: "-amount", limit: 3 });
    const seen = amountsIn(page);
    while (page.older !== null) {
      page = await list("", { sort: "-amount", limit: 3, before: page.older });
      seen.push(...amountsIn(page));
    }
    expect(seen).toEqual(sorted);
    expect(await amounts("", { sort: "-amount", limit: 3, after: page.rows[1].index })).toEqual(sorted.slice(4, 7));
    expect(await amounts("", { sort: "amount", limit: 3 })).toEqual(["100 EUR", "100.00 EUR", "5000.00 EUR"]);
  });

  test("tells a reader without the clearance nothing, by a filter, its negation or an order", async () => {
    for (const query of ["amount:>5000", "-amount:>5000 has:amount", "amount:<1", `iban:${OTHER_IBAN}`]) {
      const page = await list(query, { reader: junior });
      expect(page, query).toMatchObject({ total: 0, unjudged: { hidden: 6, erased: 0 } });
    }
    expect((await list("", { reader: junior, sort: "amount" })).rows).toEqual(
      (await list("", { reader: junior })).rows,
    );
    expect(await list("amount:>0", { reader: narrow })).toMatchObject({ total: 0, unjudged: { hidden: 0 } });
  });

  test("seals a query's values for an address, which takes its author's clearance to open", async () => {
    const sealed = sealQuery(services, auditor, `iban:${OTHER_IBAN}`);
    expect(Buffer.from(sealed.slice(7), "base64url").toString()).not.toContain("GB33");
    expect(await amounts(`tool:sepa_pay ${sealed}`)).toEqual(["7000.00 USD"]);
    await expect(list(sealed, { reader: junior })).rejects.toThrow(/clearance confidential/);
    await expect(list(sealed.slice(0, -4))).rejects.toThrow(/cannot be read/);
    expect(sealQuery(services, auditor, "tool:sepa_pay")).toBe("tool:sepa_pay");
    for (const typed of [`iban:${OTHER_IBAN}`, OTHER_IBAN, `account:${OTHER_IBAN}`, `system:* iban:${OTHER_IBAN}`]) {
      const address = sealQuery(services, auditor, typed);
      expect(openQuery(services, auditor, address)).toBe(typed);
      // However high their clearance in a system of their own.
      expect(() => openQuery(services, narrow, address), typed).toThrow(/every system/);
    }
    const narrowed = `system:other iban:${OTHER_IBAN}`;
    expect(openQuery(services, narrow, sealQuery(services, auditor, narrowed))).toBe(narrowed);

    await download({ query: sealed }, { format: "csv" });
    const { index } = (await story.ofType("view.exported")).at(-1);
    await story.catchUp();
    expect(JSON.stringify(await eventDetail(services, auditor, index))).toContain(OTHER_IBAN);
    expect(JSON.stringify(await eventDetail(services, junior, index))).not.toContain(OTHER_IBAN);
  });

  test("draws by monetary unit as the manual says, and adds the sample up", async () => {
    const question = { query: "currency:EUR" };
    const rows = (await list(question.query)).rows.toReversed();
    const units = rows.map(({ amount }) => BigInt(Math.round(amount.value * 100)) * 10n ** 6n);
    const sum = units.reduce((a, b) => a + b);
    for (const seed of ["a", "b", "c", "d", "e", "f"]) {
      const start = BigInt(`0x${createHash("sha256").update(`${seed},1`).digest("hex")}`) % sum;
      const hit = (point) => rows.find((_, at) => point < units.slice(0, at + 1).reduce((a, b) => a + b));
      const expected = [...new Set([2n, 1n, 0n].map((k) => hit((start + k * sum) / 3n)))];
      const sampling = { seed, size: 3, by: "amount" };
      expect(await sampleView(services, auditor, "calls", question, sampling)).toMatchObject({
        rows: expected,
        monetary: { currency: "EUR", sum: "30200.01", calls: 5, interval: "10066.67" },
      });
      const [{ allowed, blocked }] = (await readTotals(services, auditor, question, sampling)).currencies;
      expect(Number(allowed) + Number(blocked)).toBeCloseTo(expected.reduce((a, b) => a + Number(b.amount.value), 0));
    }
    const mixed = sampleView(services, auditor, "calls", {}, { seed: "a", size: 3, by: "amount" });
    await expect(mixed).rejects.toThrow(/EUR and USD/);
  });

  test("counts an erased call instead of matching it, and exports no view that has lost a row", async () => {
    const query = `iban:${OTHER_IBAN}`;
    const { at, total } = await list(query);
    await eraseAll({ cause: "run", run: dollars.run });
    expect(await list(query, { at })).toMatchObject({ total: 0, unjudged: { hidden: 0, erased: 1 } });
    expect(await list("amount:>5000")).toMatchObject({ total: 2, unjudged: { erased: 1 } });
    await expect(download({ query, at }, { format: "csv", total })).rejects.toThrow(/had 1 row .* now has 0/);
  });

  test("exports no sample by monetary unit that has lost an amount since it was drawn", async () => {
    const { run } = await story.pay("4999.00 EUR");
    await story.catchUp();
    const [query, sample] = ["verdict:allow", { seed: "a", size: 1, by: "amount" }];
    const { at, total } = await list(query);
    await eraseAll({ cause: "run", run });
    await expect(download({ query, at }, { format: "csv", sample, total })).rejects.toThrow(/was erased after/);
    const anew = { query, at: (await list(query)).at };
    await story.agent.post("/v1/runs", {});
    expect(await download(anew, { format: "csv", sample, total })).toContain("sepa_pay");
  });

  test("names its view in an export that has no rows", async () => {
    const { data } = Papa.parse(await download({ query: "amount:>999999" }, { format: "csv" }), {
      skipEmptyLines: true,
    });
    expect(data).toHaveLength(1);
    expect(data[0].at(-1)).toMatch(/0 rows\. Query: amount:>999999\..*could not judge/);
  });
});

describe("a pinned view", () => {
  const QUERIES = [
    ["calls", "on:today"],
    ["calls", "after:4m"],
    ["calls", "outcome:missing"],
    ["calls", "reference:late"],
    ["calls", "-signer:bea@example.com"],
    ["runs", ""],
    ["runs", "status:open -has:block"],
    ["requests", "status:open"],
    ["requests", "status:approved"],
    ["requests", "-principal:cem@example.com"],
    ["events", "index:10.."],
    ["trust", ""],
  ];

  test("keeps its rows and figures through outcomes, signatures, expiry, midnight and a restart", async () => {
    const unfinished = await story.pay("1.00 EUR", { silent: true, close: false });
    const [open, approved] = [await story.request(), await story.request()];
    for (const signer of [story.bea, story.cem]) await approved.sign(signer);
    await story.catchUp();
    const { at } = await list("");
    async function draw(pin) {
      const drawn = [];
      for (const [view, query] of QUERIES) {
        const question = { query, at: pin };
        const { rows, total } = await list(query, { view, at: pin });
        const sample = await sampleView(services, auditor, view, question, { seed: "a", size: 2 });
        const figures = [readFacets, readTimeline].map((read) => read(services, auditor, view, question));
        drawn.push({ view, query, rows, total, sample: sample.rows, figures: await Promise.all(figures) });
      }
      return drawn;
    }
    const before = await draw(undefined);

    await story.agent.post(`${unfinished.path}/calls/${unfinished.decisions[0].call}/outcome`, { reference: "late" });
    await story.agent.post(`${unfinished.path}/calls`, { calls: [payment()] });
    await story.agent.post(`${unfinished.path}/close`);
    for (const signer of [story.bea, story.cem]) await open.sign(signer);
    await approved.resume();
    await story.catchUp();
    story.pass(24 * 3600);
    await story.pay("2.00 EUR");
    await story.catchUp();

    const now = await draw(undefined);
    for (const [place, drawn] of before.entries()) expect(now[place].rows, drawn.query).not.toEqual(drawn.rows);
    expect(await draw(at)).toEqual(before);
    await story.deployment.restart();
    ({ services } = story.deployment);
    expect(await draw(at)).toEqual(before);
    const newer = await countNewerRows(services, auditor, "calls", { query: "on:today", at });
    expect(newer).toMatchObject({ added: 2, left: before[0].total });

    const question = { query: "on:today", at };
    const { data } = Papa.parse(await download(question, { format: "csv" }), { header: true, skipEmptyLines: true });
    expect(data.map(({ Event }) => Number(Event))).toEqual(before[0].rows.map(({ index }) => index));
    const day = `from ${at.split("@")[1].slice(0, 10)}T00:00:00.000Z and before`;
    expect(data[0].View).toMatch(
      new RegExp(`${day}.* first ${at.split("@")[0]} events.*all systems up to confidential`),
    );
    const { total } = await list("principal:bea@example.com on:today", { view: "trust", at });
    const checked = await checkList(services, auditor, story.bea.person, question);
    expect(checked).toMatchObject({ size: Number.parseInt(at, 10), listed: total, inLedger: total, view: { at } });
  });

  test.each(["7", "7@yesterday", "7@2026-02-30T00:00:00.000Z", "999999@2026-01-01T00:00:00.000Z"])(
    "is refused for the pin %s",
    (at) => expect(list("", { at })).rejects.toThrow(/pin/),
  );
});

describe("a saved view", () => {
  async function save(name, query, more = {}) {
    const index = await saveView(services, auditor, {
      view: "calls",
      name,
      query,
      shared: true,
      watched: false,
      ...more,
    });
    await story.catchUp();
    return index;
  }
  const namesFor = async (reader) => (await listSavedViews(services, reader)).map(({ name }) => name);
  async function watch() {
    await story.catchUp();
    await noticeNewRows(services);
    await story.catchUp();
    return (await story.ofType("view.matched")).map(({ body }) => [body.saved, body.rows]);
  }

  test("is shared with those who may read its systems and its values", async () => {
    const large = await save("Large", "amount:>5000");
    await expect(save("Large", "amount:>1")).rejects.toThrow(/named "Large" already/);
    await save("Mine", "verdict:block", { shared: false });
    await save("Other", "system:other");
    await save("Account", `iban:${LISTED_IBAN}`);
    expect(await namesFor(auditor)).toEqual(["Account", "Large", "Mine", "Other"]);
    expect(await namesFor(junior)).toEqual(["Large", "Other"]);
    expect(await namesFor(narrow)).toEqual(["Other"]);
    await expect(save("Bad", "amount:lots")).rejects.toThrow(/not an amount/);
    await expect(forgetView(services, junior, large)).rejects.toThrow(/Only its owner/);
    await forgetView(services, auditor, large);
    await story.catchUp();
    expect(await namesFor(junior)).toEqual(["Other"]);
  });

  test("that is watched gives one notice for new rows, and none for old ones or for its own notices", async () => {
    const large = await save("Large", "amount:>4000", { watched: true });
    const events = await save("Views", "type:view.*", { view: "events", watched: true });
    await story.pay("1.00 EUR");
    expect(await watch()).toEqual([]);
    await story.play([payment(LISTED_IBAN, "4500.00 EUR"), payment(LISTED_IBAN, "4600.00 EUR")]);
    expect(await watch()).toEqual([[large, 2]]);
    expect(await watch()).toEqual([[large, 2]]);
    await forgetView(services, auditor, large);
    await story.pay("4700.00 EUR");
    expect((await watch()).slice(1)).toEqual([[events, 1]]);
  });

  test("leaves no value readable in any table, and goes with an erasure", async () => {
    const { sql } = services.database;
    const spellings = [LISTED_IBAN, Buffer.from(LISTED_IBAN).toString("hex"), "amount:>"];
    for (const table of await tableNames(sql)) {
      const rows = (await sql`select t::text as row from ${sql(table)} t`).map(({ row }) => row).join();
      for (const spelling of spellings) expect(rows.includes(spelling), table).toBe(false);
    }
    await eraseAll({ cause: "subject", identifiers: [LISTED_IBAN] });
    expect(await namesFor(auditor)).toEqual(["Mine", "Other", "Views"]);
    expect((await list(`iban:${LISTED_IBAN}`)).total).toBe(0);
  });
});
