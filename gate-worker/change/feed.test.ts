import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { Checker } from "../../evidence/checker/checker.ts";
import { oversightSection } from "../../evidence/report/figures/oversight.ts";
import { checkTree } from "../../flow/change/checked-tree.ts";
import { diffBetween } from "../../flow/change/diff.ts";
import { requireProposal, statusOfProposal } from "../../flow/change/proposals.ts";
import { POLICY_PATH } from "../../flow/change/tree.ts";
import { ibanFor, supplierRow, suppliersCsv } from "../../flow/content/list.testing.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { requireTree } from "../../flow/governance/state.ts";
import { findTrustInjection } from "../../flow/trust-injections.ts";
import { connect } from "../../sdk/client/client.ts";
import { catalogPolicy } from "../agents/catalog/catalog.ts";
import { payment, testTreasury } from "../approvals/treasury.testing.ts";
import { requestView } from "../approvals/view/request-view.ts";
import { searchValue } from "../audit/forensics/search/search.ts";
import { listView } from "../audit/queries/list.ts";
import { createReader } from "../audit/queries/reader.ts";
import { erase } from "../compliance/erasure/erase.ts";
import { previewErasure } from "../compliance/erasure/preview.ts";
import { LISTED_IBAN, OTHER_IBAN, SUPPLIERS } from "../core/services.testing.ts";
import { readTree, requireVersion } from "../governance/tree/read-tree.ts";
import { catchUp } from "../worker/catch-up.ts";
import { replayAll } from "../worker/full-replay.ts";
import { readChangedRows } from "./changed-rows.ts";
import { readListPage } from "./list-page.ts";
import { loadTree } from "./load.ts";
import { propose } from "./propose.ts";
import { proposeRows } from "./propose-rows.ts";
import { readReview } from "./review.ts";
import { signChange } from "./sign.ts";
import { changeSubmission } from "./software-signer.ts";
import { whatIf } from "./what-if.ts";

const LIST = "lists/suppliers.csv";
const PAYMENTS = catalogPolicy("payments").text;
const [HEADER, NORDWIND, BRUME] = SUPPLIERS.split(/(?<=\n)/);
const FJORDLYS = `${OTHER_IBAN},Fjordlys,+47 21 00 00 00\n`;

let world;
let services;
let erp;
let client;
beforeAll(async () => {
  world = await testTreasury();
  ({ services } = world.deployment);
  erp = await world.deployment.client("feed:payables/suppliers");
  client = connect({
    url: "http://gate",
    key: erp.secret,
    fetch: (url, init) => world.deployment.app.request(url, init),
  });
});
afterAll(() => world.deployment.destroy());

const configure = (policy = PAYMENTS, list = SUPPLIERS) =>
  loadTree(
    services,
    "payables",
    new Map([
      [POLICY_PATH, policy],
      [LIST, list],
    ]),
  );
beforeEach(() => configure());

const feed = (rows) => client.feed("payables", "suppliers", rows);
const tree = () => requireTree(services.gate.governance, "payables");
const files = async () => (await readTree(services, requireVersion(services.gate.governance, "payables"))).files;
const statusOf = (id) => statusOfProposal(services.gate.governance, requireProposal(services.gate.governance, id));
const sign = (by, proposal, decision = "approve") =>
  signChange(services, by.person, changeSubmission(services, by, { proposal, decision, reason: "Checked" }));
const apply = async (proposal) => [await sign(world.bea, proposal), await sign(world.cem, proposal)];
const open = (iban = ibanFor(900_000), amount = undefined) => world.request({ call: payment(iban, amount) });

function violationsIn(events) {
  const checker = new Checker();
  return events.flatMap((event) => checker.step(event)).map(({ detail }) => detail);
}

describe("a feed", () => {
  test("removes a row at once, adds one only when it is signed, and answers for both", async () => {
    const { decide } = await open();
    const verdictOn = async (iban) => (await decide(payment(iban))).verdict;
    const reply = await feed(HEADER + FJORDLYS + BRUME);
    expect(reply).toMatchObject({
      rows: 1,
      applied: { adds: 0, changes: 0, removes: 1 },
      waiting: { status: "open", adds: 1, removes: 0 },
    });
    expect([await verdictOn(LISTED_IBAN), await verdictOn(OTHER_IBAN)]).toEqual(["block", "block"]);
    const injection = () => findTrustInjection(services.gate.governance, tree());
    expect(injection()).toEqual({ kind: "change", what: "feed", answerable: [{ principal: erp.id, part: "applier" }] });

    await sign(world.bea, reply.waiting.proposal);
    const { size } = services.log.head;
    expect((await feed(HEADER + BRUME + FJORDLYS)).waiting).toEqual(reply.waiting);
    expect(services.log.head.size).toBe(size);
    await sign(world.cem, reply.waiting.proposal);
    expect(await verdictOn(OTHER_IBAN)).toBe("allow");
    expect(injection()).toMatchObject({ what: "feed", answerable: [{ principal: erp.id, part: "proposer" }, {}, {}] });
  });

  test("does not hide, by a removal, that a replay could not compare a past call", async () => {
    const from = services.log.head.size;
    await (await open()).decide(payment(LISTED_IBAN));
    async function tryLimit() {
      const base = await readTree(services, requireVersion(services.gate.governance, "payables"));
      const after = checkTree(new Map(base.files).set(POLICY_PATH, `${PAYMENTS}limit count of sepa_pay to 0 per run`));
      const { flips, outdated } = await whatIf(services, base, after, { lastEvents: services.log.head.size - from });
      return [flips.length, outdated];
    }
    expect(await tryLimit()).toEqual([1, 0]);
    await feed(HEADER + BRUME);
    expect(await tryLimit()).toEqual([0, 1]);
  });

  test("does unsigned what the policy says, from rows in JSON too", async () => {
    await configure(`${PAYMENTS}feed suppliers may change name\n`);
    const reply = await feed([
      { iban: "de89 3704 0044 0532 0130 00", name: "Nordwind, AG", phone: "+49 30 23125 100" },
    ]);
    expect(reply).toMatchObject({ applied: { changes: 1, removes: 0 }, waiting: { adds: 0, removes: 1 } });
    expect((await files()).get(LIST)).toBe(`${HEADER}${BRUME}${LISTED_IBAN},"Nordwind, AG",+49 30 23125 100\n`);
    await expect(feed([{ IBAN: LISTED_IBAN, name: "x", phone: null }])).rejects.toThrow(/No row has "iban"/);
  });

  test("cannot get an account in through a cell that reads as a header and a row", async () => {
    const held = `phone;iban;name\n1;${LISTED_IBAN};Nordwind\n`;
    await configure(`${PAYMENTS}feed suppliers may change name\n`, held);
    const name = `x\niban,phone,name\n${OTHER_IBAN},2,Fjordlys`;
    await expect(feed([{ iban: LISTED_IBAN, name, phone: "1" }])).rejects.toThrow(/read back with other rows/);
    expect((await files()).get(LIST)).toBe(held);
  });

  test("takes back what it no longer sends, and does not ask again after a no", async () => {
    const first = (await feed(SUPPLIERS + FJORDLYS)).waiting.proposal;
    const second = (await feed(SUPPLIERS + supplierRow(1))).waiting.proposal;
    expect([statusOf(first), statusOf(second)]).toEqual(["stale", "open"]);
    expect((await feed(SUPPLIERS)).waiting).toBe(null);
    expect(statusOf(second)).toBe("stale");

    const { proposal } = (await feed(SUPPLIERS + supplierRow(2))).waiting;
    await sign(world.bea, proposal, "reject");
    expect((await feed(SUPPLIERS + supplierRow(2))).waiting).toMatchObject({ proposal, status: "rejected" });
  });

  test("leaves a proposal for the policy open, and that does not undo its load", async () => {
    const { id: reviewer } = await world.deployment.client("propose");
    const [before, request] = [await files(), await open()];
    const diff = diffBetween(before, new Map(before).set(POLICY_PATH, PAYMENTS.replace("5000.00", "6000.00")));
    const proposing = { system: "payables", base: tree().index, diff, evidence: [request.id], summary: "" };
    const { index } = await propose(services, reviewer, proposing);
    await feed(HEADER + BRUME);
    await apply(index);
    expect(Object.fromEntries(await files())).toEqual({
      [POLICY_PATH]: expect.stringContaining("6000.00"),
      [LIST]: HEADER + BRUME,
    });
  });

  test("needs its own right, which gives nothing else, and a bad file changes nothing", async () => {
    const others = await world.deployment.client(
      "gate:payables",
      "attest:suppliers",
      "propose",
      "audit",
      "feed:payables/orders",
    );
    const { size } = services.log.head;
    const put = (by, list, body, headers) =>
      by.send("PUT", `/v1/lists/payables/${list}`, body, { "content-type": "text/csv", ...headers });
    expect((await put(others, "suppliers", HEADER)).status).toBe(403);
    expect((await put(others, "orders", HEADER)).status).toBe(404);
    expect((await erp.get("/v1/systems/payables/tree")).status).toBe(403);
    expect((await put(erp, "suppliers", "")).body.detail).toMatch(/no header row/);
    expect((await put(erp, "suppliers", `${HEADER}DE00,x,y`)).body.detail).toMatch(/row 2, column "iban"/);
    expect((await put(erp, "suppliers", HEADER, { "content-length": String(2 ** 26 + 1) })).body.detail).toMatch(
      /listBytes/,
    );
    expect(services.log.head.size).toBe(size);
  });

  test("cannot be recorded as adding a row unsigned, or as changing the policy", async () => {
    await feed(HEADER + BRUME);
    const { index, body } = tree();
    const forged = (change) => (event) => (event.index === index ? { ...event, body: { ...body, ...change } } : event);
    expect((await world.divergences(forged({ feed: { ...body.feed, adds: 1 } })))[0].detail).toMatch(
      /wants signatures/,
    );
    const events = (await world.deployment.events()).map(forged({ policy: "0".repeat(64) }));
    expect(violationsIn(events)).toEqual(["A feed changed more than its list."]);
  });
});

describe("a changed row", () => {
  const changedIn = async (id) =>
    readChangedRows(services, await readReview(services, createReader(services, CONSOLE), id));
  const MOVED = NORDWIND.replace(LISTED_IBAN, ibanFor(77));
  const account = { column: "iban", was: LISTED_IBAN, now: ibanFor(77) };

  test("shows the account that the feed has removed already, also after further loads", async () => {
    const { version, waiting } = await feed(HEADER + MOVED + BRUME);
    const shown = [{ count: 1, columns: ["iban"], rows: [{ cells: [account, {}, {}], removedIn: version }] }];
    expect(await changedIn(waiting.proposal)).toMatchObject(shown);
    expect(await changedIn((await feed(HEADER + MOVED + supplierRow(654_321))).waiting.proposal)).toMatchObject(shown);
  });

  test("is not claimed for a second account, where the old one has been replaced before", async () => {
    await configure(PAYMENTS, HEADER + MOVED + BRUME);
    const { waiting } = await feed(HEADER + MOVED + BRUME + NORDWIND.replace(LISTED_IBAN, ibanFor(78)));
    expect(await changedIn(waiting.proposal)).toEqual([]);
  });

  test("is found in a person's change by its name, if the phone changes with the account", async () => {
    const file = Buffer.from(HEADER + BRUME + MOVED.replace("23125 100", "23125 999"));
    const named = { system: "payables", list: "suppliers", summary: "New bank" };
    expect(await changedIn((await proposeRows(services, CONSOLE, named, file)).index)).toMatchObject([
      { columns: ["iban", "phone"], rows: [{ cells: [account, {}, {}], removedIn: undefined }] },
    ]);
  });
});

describe("a change voids only the requests whose verdict it changes", () => {
  test("a list's: the account is added, or another argument's row is removed", async () => {
    const [added, unrelated, large] = [await open(OTHER_IBAN), await open(), await open(LISTED_IBAN, "9000.00 EUR")];
    const statuses = () => Promise.all([added, unrelated, large].map(({ status }) => status()));
    await apply((await feed(SUPPLIERS + FJORDLYS)).waiting.proposal);
    expect(await statuses()).toEqual(["superseded", "open", "open"]);
    await catchUp(services);
    const later = await open(ibanFor(900_001));
    await feed(HEADER + BRUME);
    expect([...(await statuses()), await later.status()]).toEqual(["superseded", "open", "superseded", "open"]);

    await catchUp(services);
    const query = `status:open index:${added.id}..`;
    const { rows } = await listView(services, createReader(services, CONSOLE), "requests", { query }, { limit: 9 });
    expect(rows.map(({ index }) => index)).toEqual([later.id, unrelated.id]);
    const section = oversightSection();
    for (const event of await world.deployment.events())
      section.hear({ event, inPeriod: event.index >= added.id, isOwn: true });
    expect(section.figures({ until: tree().time }).requests).toMatchObject({ open: 2, superseded: 2 });
  });

  test("a request that outlives a change shows the phone number that is on file now", async () => {
    const request = await world.request({ invoice: "Nordwind Papier has a new bank" });
    await configure(PAYMENTS, SUPPLIERS.replace("23125 100", "23125 999"));
    const { status, content } = await requestView(services, world.bea.person, request.id);
    expect([status, content.confirmations[0].contacts[0].likely]).toEqual([
      "open",
      [["Nordwind Papier", "+49 30 23125 999"]],
    ]);
  });

  test("a policy's: signatures hold where the rules only move, also past a control", async () => {
    const policy = `${PAYMENTS}tool check() up to secret returns trusted public\nrequire check before sepa_pay\n`;
    await configure(policy);
    const request = await open();
    await request.sign(world.bea);
    await configure(`# Reviewed.\n\n${policy.replace("Text(200)", "Text(100)")}`);
    await request.sign(world.cem);
    expect((await request.resume()).verdict).toBe("allow");

    const events = await world.deployment.events();
    const { rules } = services.gate.governance.policies.policy(tree().body.policy);
    expect(events.slice(-2).map(({ body }) => rules.get(body.rule).kind)).toEqual(["approve", "approve"]);
    expect(violationsIn(events)).toEqual([]);
    const unkept = events.with(tree().index, { ...tree(), body: { ...tree().body, keepsRequests: undefined } });
    expect(violationsIn(unkept)).toEqual([`Its request was voided by the change in event ${tree().index}.`]);
  });

  test.each([
    ["a larger quorum", (text) => text.replace("by 2 of", "by 3 of")],
    ["a limit that it is now over", (text) => text.replace("5000.00", "100.00")],
    ["a deny", (text) => `${text}deny read_invoice -> sepa_pay.iban\n`],
    ["a new control", (text) => `${text}require send_email before sepa_pay\n`],
  ])("a policy's: %s voids it for good", async (_, edit) => {
    const request = await open();
    await configure(edit(PAYMENTS));
    await configure();
    expect(await request.status()).toBe("superseded");
  });
});

test("an open run cannot pass a removed row by ~>", async () => {
  const planner = await world.deployment.client("gate:payables", "attest:user.prompt", "attest:suppliers", "plan");
  const path = `/v1/runs/${(await planner.post("/v1/runs", { context: "complete" })).run}`;
  await planner.post(`${path}/sources`, { source: "user.prompt", content: "Pay both" });
  const { plan } = await planner.post(`${path}/plans`, { content: "a plan" });
  const copy = await planner.post(`${path}/sources`, { source: "suppliers", read: false });
  async function payRow(row) {
    const compute = { operation: "pick", path: [row, "iban"] };
    const { value } = await planner.post(`${path}/operations`, { compute, operands: [copy.value], plan });
    const call = { tool: "sepa_pay", arguments: { amount: "9.00 EUR", reference: "7" }, handles: { iban: value } };
    return (await planner.post(`${path}/calls`, { calls: [call], plan })).decisions[0];
  }
  expect((await payRow(0)).verdict).toBe("allow");
  await feed(HEADER + BRUME);
  expect(JSON.stringify(await payRow(0))).toMatch(/"verdict":"block".*the list in force no longer has it/);
  expect((await payRow(1)).verdict).toBe("allow");
});

test.each([
  ["beside a row", (row) => `--- a/${LIST}\n+++ b/${LIST}\n@@ -2,1 +2,2 @@\n ${row}+${supplierRow(5)}`, 200],
  ["by adding it again", (row) => `--- a/${LIST}\n+++ b/${LIST}\n@@ -1,1 +1,2 @@\n ${HEADER}+${row}`, 200],
  ["by removing it", (row) => `--- a/${LIST}\n+++ b/${LIST}\n@@ -2,1 +1,0 @@\n-${row}`, 403],
  [
    "by a column's type",
    (row) =>
      diffBetween(
        ...[PAYMENTS, PAYMENTS.replace("name: Text", `name: Enum("${row.split(",")[1]}")`)].map(
          (text) => new Map([[POLICY_PATH, text]]),
        ),
      ),
    403,
  ],
])("a key that may only propose cannot test a guess %s", async (_, diffFor, expected) => {
  const evidence = [(await open()).id];
  async function answerTo(row) {
    const key = await world.deployment.client("propose");
    const { status, body } = await key.send("POST", "/v1/systems/payables/proposals", {
      base: tree().index,
      diff: diffFor(row),
      evidence,
    });
    return [status, JSON.stringify(body).replace(/\d+/g, "N")];
  }
  const right = await answerTo(NORDWIND);
  expect(right[0]).toBe(expected);
  expect(await answerTo(FJORDLYS)).toEqual(right);
});

test("a list past the size of a value is fed, paid from, searched, and erased from", async () => {
  const [all, last] = [suppliersCsv(80_000), 79_999];
  expect(all.length).toBeGreaterThan(4 * 2 ** 20);
  await configure(PAYMENTS, all);
  const stored = tree().index;
  expect((await (await open()).decide(payment(ibanFor(last)))).verdict).toBe("allow");

  const request = await world.request({
    call: payment(ibanFor(last + 1)),
    invoice: "From Lieferant Müller 7777, new bank",
  });
  const planner = await world.deployment.client("gate:payables", "attest:suppliers");
  const { run } = await planner.post("/v1/runs");
  await expect(planner.post(`/v1/runs/${run}/sources`, { source: "suppliers" })).rejects.toThrow(/cannot take a copy/);
  const { values } = (await requestView(services, world.bea.person, request.id)).content;
  expect(values[0].comparisons.map(({ relation }) => relation)).toEqual(["close", "close", "close"]);

  const reader = createReader(services, CONSOLE);
  const find = (query) => readListPage(services, reader, { system: "payables", list: "suppliers", query, page: 1 });
  expect(await find(ibanFor(last).toLowerCase().replace(/.{4}/g, "$& "))).toMatchObject({
    total: 80_000,
    rows: [{ number: 80_000 }],
  });
  expect((await find("79999 MULLER")).found).toBe(1);
  expect((await find(ibanFor(last + 1).replace(/.{4}/g, "$& "))).found).toBe(0);

  expect((await feed(all.replace(supplierRow(last), ""))).applied.removes).toBe(1);
  const hits = async () => {
    await catchUp(services);
    return (await searchValue(services, reader, { value: "Lieferant Müller 79999" })).hits.map(({ index }) => index);
  };
  expect(await hits()).toEqual([stored]);
  const target = { cause: "subject", identifiers: ["Lieferant Müller 79999"] };
  const { digest } = await previewErasure(services, CONSOLE, { target });
  await erase(services, CONSOLE, { target, previewed: digest, reason: "Case 7" });
  expect(await hits()).toEqual([]);
  expect(
    (
      await readListPage(services, reader, {
        system: "payables",
        list: "suppliers",
        version: stored,
        query: "",
        page: 1,
      })
    ).state,
  ).toBe("erased");
  expect((await find("")).total).toBe(79_999);
}, 120_000);

test("all of this replays, with its facts", async () => {
  expect(await replayAll(services)).toMatchObject({ divergences: 0 });
  expect(await world.divergences()).toEqual([]);
}, 60_000);
