import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { purgeBefore } from "../../../flow/governance/retention.ts";
import { liveRequests } from "../../approvals/queue.ts";
import { carryOut } from "../../compliance/erasure/erase.ts";
import { planErasure } from "../../compliance/erasure/plan.ts";
import { setProfile } from "../../compliance/profile.ts";
import { purge } from "../../compliance/purge.ts";
import { LISTED_IBAN } from "../../core/services.testing.ts";
import { beginRotation } from "../../integrity/secret/begin.ts";
import { finishRotation } from "../../integrity/secret/finish.ts";
import { checkTables } from "../../worker/checks/check-tables.ts";
import { openPayments } from "../../worker/payments/rows.ts";
import { PAYMENT_COLUMNS } from "../../worker/payments/values.ts";
import { dropProjections } from "../../worker/position.ts";
import { readPeriodData } from "../../worker/projections/chain.ts";
import { periodAt } from "../../worker/projections/periods.ts";
import { traceFrom } from "../forensics/trace/trace.ts";
import { findDefaultPeriod } from "./default-period.ts";
import { readCompletions, readFacets } from "./facets.ts";
import { atOneMoment } from "./inquiry.ts";
import { listView } from "./list.ts";
import { readOverview } from "./overview.ts";
import { listSavedViews } from "./saved/saved-views.ts";
import { testExplorer } from "./story.testing.ts";
import { readTimeline } from "./timeline.ts";
import { readTotals } from "./totals.ts";

vi.mock("../../worker/projections/period-size.ts", () => ({ PERIOD_EVENTS: 16 }));
vi.mock("../../worker/projections/chain.ts", { spy: true });

const DAY_S = 86_400;
/** Each has two payments, and they are 20 days apart. */
const DAYS = 8;

let story;
let lateCall;
let pinBeforeOutcome;
const days = [];
const services = () => story.deployment.services;
const sql = () => services().database.sql;
const list = (view, query, more = {}) => listView(services(), story.console(), view, { query, ...more });
const totals = (query = "", reader = story.console()) => readTotals(services(), reader, { query });
const sumOf = async (query = "") => (await totals(query)).currencies[0]?.allowed;

/** What a server that has just started loads for some work. */
async function loadedBy(work) {
  await story.deployment.restart();
  vi.mocked(readPeriodData).mockClear();
  const content = vi.spyOn(services().log, "content");
  await work();
  const periodsOf = (wanted) =>
    vi
      .mocked(readPeriodData)
      .mock.calls.flatMap(([, { name }, period]) => (name === wanted ? period : []))
      .sort((a, b) => a - b);
  const fromVault = content.mock.calls.flatMap(([refs]) => refs).length;
  return { terms: periodsOf("term index"), dependencies: periodsOf("index of dependencies"), fromVault };
}

function wholePeriods(first, until) {
  const last = Math.min(periodAt(until - 1), periodAt(services().log.head.size) - 1);
  return Array.from({ length: last - periodAt(first) + 1 }, (_, place) => periodAt(first) + place);
}

async function openCalls(query) {
  const reader = atOneMoment(story.console());
  await listView(services(), reader, "calls", { query });
  for (const read of [readFacets, readTimeline, readCompletions]) await read(services(), reader, "calls", { query });
  await listSavedViews(services(), reader, "calls");
  await totals(query, reader);
}

async function storedValues() {
  const rows = await sql()`select first::int, until::int, data from payment_segments`;
  return JSON.stringify(rows.map((row) => PAYMENT_COLUMNS.map(openPayments(services().keys, row))));
}

async function checkAll() {
  let outcome = { state: "sound", until: 0, size: 1 };
  while (outcome.state === "sound" && outcome.until < outcome.size)
    outcome = await checkTables(services(), outcome.until);
  return outcome.state;
}

const lastFinding = async () => (await story.ofType("finding.raised")).at(-1).body;

beforeAll(async () => {
  story = await testExplorer();
  const late = await story.pay("0.07 EUR", { silent: true, close: false });
  lateCall = late.decisions[0].call;
  await story.request();
  for (let day = 1; day <= DAYS; day++) {
    story.pass(20 * DAY_S);
    const first = services().log.head.size;
    const runs = [await story.pay(`${day}.11 EUR`), await story.pay(`${day}.22 EUR`)];
    const term = `on:${new Date(story.deployment.clock.now).toISOString().slice(0, 10)}`;
    days.push({ first, until: services().log.head.size, runs, term });
    await story.catchUp();
    if (day > 1) continue;
    pinBeforeOutcome = (await list("calls", "")).at;
    await story.agent.post(`${late.path}/calls/${late.decisions[0].call}/outcome`, {
      result: "Done",
      reference: "LATE-1",
    });
  }
  await story.request();
  await story.catchUp();
});
afterAll(() => story.deployment.destroy());

describe("after a start", () => {
  test("the calls of one day load that day's periods, and no other", async () => {
    const { first, until, term } = days[3];
    const { terms } = await loadedBy(() => openCalls(term));
    // The newest run of the person whom the rows name may lie in the last whole period.
    expect(terms.filter((period) => period < periodAt(days.at(-1).first))).toEqual(wholePeriods(first, until));
    expect(await sumOf(term)).toBe("8.33");
  });

  test("the overview, the inbox and the calls open on 30 days, and load the periods of those days", async () => {
    const query = await findDefaultPeriod(services(), story.console());
    expect(query).toBe("after:30d");
    let overview;
    const { terms } = await loadedBy(async () => {
      overview = await readOverview(services(), story.console(), { query });
      expect(await liveRequests(services(), CONSOLE)).toHaveLength(1);
      await openCalls(query);
    });
    // But for the period of the last act of each of the five principals that it ranks.
    const lastActs = overview.mostTrusting.map(({ lastActive }) => periodAt(lastActive.index));
    const recent = wholePeriods(days.at(-2).first, services().log.head.size);
    expect(terms.filter((period) => recent.includes(period) || !lastActs.includes(period))).toEqual(recent);
    expect(overview).toMatchObject({ runs: 5, openRequests: { total: 1 } });
    // That call's outcome was overdue 160 days ago.
    expect(overview.openFindings.newest).toMatchObject([{ rule: "no-outcome" }]);
  });

  test("findings of all time load no period, a run only its own, and all calls each period once", async () => {
    expect((await loadedBy(() => list("findings", ""))).terms).toEqual([]);
    const { first, until, runs } = days[2];
    const { terms } = await loadedBy(() => totals(`run:${runs[0].run}`));
    expect(wholePeriods(first, until)).toEqual(expect.arrayContaining(terms));
    const twice = () => openCalls("").then(() => openCalls(""));
    expect((await loadedBy(twice)).terms).toEqual(wholePeriods(0, services().log.head.size));
  });

  test("the trace of a document loads the dependencies of its run's periods", async () => {
    const { first, until } = days[2];
    const [document] = (await list("events", `type:value.attested index:${first}..${until - 1}`)).rows;
    let trace;
    const { dependencies } = await loadedBy(async () => {
      trace = await traceFrom(services(), story.console(), String(document.index + 2));
    });
    // Every run read the same text, so this one has copies. Its call has none.
    expect(trace.calls).toBeGreaterThan(DAYS);
    const ofCall = await loadedBy(() => traceFrom(services(), story.console(), String(document.index + 1)));
    expect(ofCall.dependencies.length).toBeGreaterThan(0);
    expect(wholePeriods(first, until)).toEqual(expect.arrayContaining(ofCall.dependencies));
    expect(dependencies.length).toBeGreaterThan(DAYS);
  });

  test("the totals of all time load no period that has a payment", async () => {
    const paying = (await list("calls", "has:amount")).rows.map(({ index }) => periodAt(index));
    const { terms } = await loadedBy(async () => expect(await sumOf()).toBe("74.71"));
    expect(terms.filter((period) => paying.includes(period))).toEqual([]);
  });

  test("totals and the filters by amount and IBAN take nothing from the vault", async () => {
    const { fromVault } = await loadedBy(async () => {
      expect(await totals()).toMatchObject({
        currencies: [{ allowed: "74.71", allowedCalls: 17, blockedCalls: 2 }],
        pending: 0,
      });
      expect(await sumOf(`iban:${LISTED_IBAN} amount:>8`)).toBe("16.33");
    });
    expect(fromVault).toBe(0);
  });
});

test("an outcome in a later period reaches its call, but not in a view that was pinned before it", async () => {
  const query = `index:${lateCall}`;
  const counts = async (more) => [
    (await list("calls", `${query} outcome:ok`, more)).total,
    (await list("calls", `${query} outcome:missing`, more)).total,
  ];
  expect([await counts({}), await counts({ at: pinBeforeOutcome })]).toEqual([
    [1, 0],
    [0, 1],
  ]);
  expect((await list("calls", "reference:late-1")).rows).toMatchObject([{ index: lateCall }]);
});

describe("the stored values of payments", () => {
  test("are encrypted, and stop at the reader's clearance", async () => {
    expect(await storedValues()).toContain(LISTED_IBAN);
    const rows = await sql()`select data from payment_segments`;
    expect(rows.map(({ data }) => Buffer.from(data).toString("latin1")).join()).not.toMatch(
      /DE89|EUR|invoice 7|bank-1/,
    );
    const reader = await story.reader({ roles: ["auditor"], clearance: "public" });
    await story.catchUp();
    expect(await totals("", reader)).toMatchObject({ currencies: [], hidden: 19 });
  });

  test("go with an erasure before the worker has come to it, and an old row that is put back is a finding", async () => {
    const { runs, term } = days[4];
    const before = await sql()`select * from payment_segments`;
    expect(await sumOf(term)).toBe("10.33");
    const plan = await planErasure(services(), CONSOLE, { target: { cause: "run", run: runs[0].run } });
    await carryOut(services(), CONSOLE, plan, "Case 1");
    expect(await storedValues()).not.toContain("5.11");
    const left = { currencies: [{ allowed: "5.22" }], erased: 1 };
    expect(await totals(term)).toMatchObject(left);
    await story.catchUp();
    expect((await loadedBy(async () => expect(await totals(term)).toMatchObject(left))).fromVault).toBe(0);
    expect(await checkAll()).toBe("sound");

    for (const { until, data } of before)
      await sql()`update payment_segments set data = ${data} where until = ${until}`;
    expect(await checkAll()).toBe("altered");
    expect((await lastFinding()).detail).toContain("payment_segments");
    await story.catchUp();
  });

  test("give the same totals by their sums as call by call, for any days and any reader", async () => {
    await story.deployment.system("refunds");
    const agent = await story.deployment.client("gate:refunds", "attest:user.prompt");
    for (const amount of ["30 USD", "0.00000001 EUR", "40 EUR"]) await story.pay(amount, { agent });
    const offers = [{ clearance: "public" }, { clearance: "secret", systems: ["refunds"] }];
    const readers = [story.console()];
    for (const offer of offers) readers.push(await story.reader({ roles: ["auditor"], ...offer }));
    await story.catchUp();
    const [second, sixth] = [days[1], days[5]].map(({ term }) => term.slice(3));
    for (const reader of readers) {
      for (const query of ["", `after:${second}`, `after:${second} before:${sixth}`, days[4].term])
        expect(await totals(query, reader)).toEqual(await totals(`${query} has:amount`, reader));
    }
    expect((await totals("", readers[2])).currencies).toMatchObject([{ allowed: "40.00000001" }, { blocked: "30.00" }]);
  });

  test("have sums that cannot be put back after an erasure", async () => {
    const before = await sql()`select until, sums from payment_segments`;
    const plan = await planErasure(services(), CONSOLE, { target: { cause: "run", run: days[5].runs[0].run } });
    const right = (await totals(`-run:${days[5].runs[0].run}`)).currencies;
    await carryOut(services(), CONSOLE, plan, "Case 2");
    expect((await totals()).currencies).toEqual(right);
    await story.catchUp();
    for (const { until, sums } of before)
      await sql()`update payment_segments set sums = ${sums} where until = ${until}`;
    expect([(await totals()).currencies, await checkAll()]).toEqual([right, "altered"]);
    await story.catchUp();
  });

  test.each([
    "delete from payment_segments where first < 100",
    "update payment_segments set data = (select data from payment_segments order by until limit 1)",
  ])("give the same totals after `%s`, which is a finding", async (statement) => {
    const right = await sumOf();
    await sql().unsafe(statement);
    expect((await loadedBy(async () => expect(await sumOf()).toBe(right))).fromVault).toBeGreaterThan(0);
    expect(await checkAll()).toBe("altered");
    await story.catchUp();
  });

  test("are written anew after a rotation of the secret", async () => {
    const right = await sumOf();
    await beginRotation(services());
    await finishRotation(services());
    await story.catchUp();
    expect((await loadedBy(async () => expect(await sumOf()).toBe(right))).fromVault).toBe(0);
  });

  test("go with a purge before the worker has come to it", async () => {
    const profile = { purpose: "Paying", riskClass: null, retentionMonths: 6 };
    await setProfile(services(), CONSOLE, "payables", profile, { accepted: 6 });
    story.pass(70 * DAY_S);
    expect(await storedValues()).toContain("1.11");
    await purge(services());
    expect(await storedValues()).not.toMatch(/[12]\.(11|22)/);
    expect(await storedValues()).toContain("3.11");
    await story.catchUp();
    expect([await totals(days[0].term), await checkAll()]).toMatchObject([{ currencies: [], erased: 2 }, "sound"]);
  });

  test("raise no finding when a purge takes a blocked call and leaves the same values at its retry", async () => {
    const { clock } = story.deployment;
    clock.now = new Date(clock.now).setUTCHours(47, 59, 0, 0);
    const midnight = new Date(clock.now + 60_000);
    const request = await story.request();
    story.pass(120);
    for (const signer of [story.bea, story.cem]) await request.sign(signer);
    await request.resume();
    const query = `run:${request.path.split("/").at(-1)}`;
    while (purgeBefore(new Date(clock.now).toISOString(), 6) < midnight.toISOString()) story.pass(DAY_S);
    await purge(services());
    await story.catchUp();
    const left = { currencies: [{ allowed: "120.00", blockedCalls: 0 }], erased: 1 };
    expect([await totals(query), await checkAll()]).toMatchObject([left, "sound"]);

    await sql()`delete from payment_segments`;
    await loadedBy(async () => expect(await totals(query)).toMatchObject(left));
    await dropProjections(services());
    await story.catchUp();
    expect(await checkAll()).toBe("sound");
  });
});

test.each([
  ["data", "update term_segments set data = data || '\\x00'::bytea where first = 64"],
  [
    "summary",
    "update term_segments set summary = (select summary from term_segments where first = 0) where first = 64",
  ],
])("a period whose %s was altered gives no short list, and is a finding and rebuilt", async (_, statement) => {
  const [right, findings] = [(await list("calls", "")).total, (await story.ofType("finding.raised")).length];
  await sql().unsafe(statement);
  await story.deployment.restart();
  const answer = await list("calls", "").then(({ coverage }) => coverage.size, String);
  expect(answer).toBeOneOf([0, expect.stringContaining("is being rebuilt")]);
  expect((await story.ofType("finding.raised")).slice(findings)).toMatchObject([
    { body: { rule: "projection-altered" } },
  ]);
  await story.catchUp();
  expect((await list("calls", "")).total).toBe(right);
});
