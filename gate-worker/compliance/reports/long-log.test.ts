import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { withoutTriggers } from "../../../db/database.testing.ts";
import { collect } from "../../../evidence/archive/zip.testing.ts";
import { summariseIntegrity } from "../../../evidence/report/text/summary.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { selectIndexes, selectRange, selectStream } from "../../../ledger/store/events.ts";
import { selectTiles } from "../../../ledger/store/tiles.ts";
import { selectRows } from "../../../ledger/verify/rows.ts";
import { startWitness } from "../../../ledger/witness/witness.testing.ts";
import { createReader } from "../../audit/index.ts";
import { LISTED_IBAN, testDeployment } from "../../core/services.testing.ts";
import { addAnchor, removeAnchor } from "../../integrity/anchoring/configure.ts";
import { openAnchorer } from "../../integrity/anchoring/open-anchorer.ts";
import { checkInFull } from "../../integrity/check/full-check.ts";
import { recordCheck } from "../../integrity/check/record.ts";
import { readCheckResults } from "../../integrity/check/results.ts";
import { makeFinding } from "../../worker/findings/finding.ts";
import { openCase } from "../cases/acts.ts";
import { prepareDossier } from "../cases/export-dossier.ts";
import { exportFiles, join, payables, verifyFiles } from "../packs/story.testing.ts";
import { reportOn } from "./report.testing.ts";

vi.mock("../../../evidence/report/pdf/render-apart.ts", () => ({ renderApart: async () => new Uint8Array(1) }));
vi.mock("../../../evidence/browser/verifier-page.ts", () => ({ verifierPage: async () => "<!doctype html>" }));
// Not their other exports: a spy awaits what it returns, which would run a statement that is meant for a commit.
const spyOnSelects = vi.hoisted(() => async (load) => {
  const spied = ([name, value]) => [name, name.startsWith("select") ? vi.fn(value) : value];
  return Object.fromEntries(Object.entries(await load()).map(spied));
});
vi.mock("../../../ledger/store/events.ts", (load) => spyOnSelects(load));
vi.mock("../../../ledger/store/tiles.ts", (load) => spyOnSelects(load));
vi.mock("../../../ledger/verify/rows.ts", { spy: true });

const OLD_EVENT = 5000;

let deployment;
let story;
let witness;
let early;
let longRun;

const anchor = async () => (await openAnchorer(deployment.services)).anchor();
const addWitness = (name) =>
  addAnchor(deployment.services, { name, service: { kind: "witness", url: witness.url, vkey: witness.vkey } });
const tamper = (statement) => withoutTriggers(deployment.place.database, statement);
const edit = (index) => tamper(`update events set leaf = leaf || ' ' where index = ${index}`);
const mend = (index) => tamper(`update events set leaf = rtrim(leaf) where index = ${index}`);

/** Other traffic, in the stream that the receipts are in, with a receipt after each thousand events. */
async function grow(thousands) {
  for (let step = 0; step < thousands; step += 1) {
    await deployment.services.gate.record(({ append }) => {
      for (let n = 0; n < 1000; n += 1) append("server.heartbeat", CONSOLE, { instance: "a", heartbeatSeconds: 60 });
    });
    await anchor();
  }
}

/** The witness has the real clock, so a "day" is the few moments in which its traffic came. */
async function passDay() {
  await setTimeout(2);
  const [from, first] = [new Date().toISOString(), deployment.services.log.head.size];
  await story.payListed();
  const to = new Date().toISOString();
  await setTimeout(2);
  await grow(1);
  return { from, to, first };
}

async function report({ from, to }) {
  const made = await reportOn(deployment, { system: "payables", from, to });
  return { ...made, ...summariseIntegrity(made.json), checked: made.json.making.checked };
}

/** Rows of events, where a tile counts as the one row that the database makes of it. */
async function countRows(work) {
  const spies = [selectIndexes, selectRange, selectStream, selectRows, selectTiles];
  for (const spy of spies) spy.mockClear();
  await work();
  return spies
    .flatMap((spy) => spy.mock.settledResults)
    .reduce((sum, { value }) => sum + (value.length ?? value.size), 0);
}

beforeAll(async () => {
  deployment = await testDeployment();
  story = await payables(deployment);
  witness = await startWitness(deployment.services.log.vkey);
  await addWitness("former");
  longRun = await story.open();
  early = await passDay();
  await removeAnchor(deployment.services, "former");
  await addWitness("auditor");
  await grow(10);
}, 60_000);
afterAll(async () => {
  await witness.close();
  await deployment.destroy();
});

test("the first report on a long log checks its period, and says that the rest is unchecked", async () => {
  const { title, text, tone, files, checked } = await report(early);
  expect([tone, title]).toEqual([
    "warning",
    expect.stringMatching(/^The period passed.*The rest of the log is unchecked$/),
  ]);
  expect(text).toContain("No full check of the log is on record");
  expect(checked).toMatchObject({ full: null, afresh: [{ from: early.first - 1 }] });
  expect((await verifyFiles(Object.fromEntries(files))).flaws).toEqual([]);
});

test("a report, a pack and a dossier read no more rows once the log is half as long again, for the last day or an old one", async () => {
  const { services } = deployment;
  const { person } = await join(services, { roles: ["compliance"], clearance: "confidential" });
  const officer = createReader(services, person);
  const opened = await openCase(services, officer, { system: "payables", title: "Old" }, { events: [early.first] });
  async function exportDossier() {
    const asked = { case: opened.case, texts: true, content: false };
    await collect((await prepareDossier(services, await openAnchorer(services), officer, asked)).write);
  }
  async function measure() {
    const last = await passDay();
    await checkInFull(deployment.services);
    const counts = [];
    for (const day of [early, last]) {
      const period = { from: day.from, until: new Date(Date.parse(day.to) + 1).toISOString() };
      counts.push(await countRows(() => report(day)), await countRows(() => exportFiles(deployment.services, period)));
    }
    return [...counts, await countRows(exportDossier)];
  }
  const before = await measure();
  await grow(5);
  const after = await measure();
  for (const [at, rows] of after.entries()) {
    expect(rows).toBeLessThan(1.1 * before[at]);
    expect(rows).toBeLessThan(deployment.services.log.head.size / 4);
  }
}, 60_000);

test("a pack has each anchor's first receipt for each of its events, and none from the time between them", async () => {
  await story.call(longRun, LISTED_IBAN);
  const files = await exportFiles(deployment.services, { run: longRun });
  // The former witness's and the present one's for the run's start, and the present one's for its last call.
  expect(Buffer.from(files["anchors.jsonl"]).toString().trim().split("\n")).toHaveLength(3);
  const trust = `log ${deployment.services.log.vkey}\nwitness w ${witness.vkey}\nquorum w\n`;
  expect(await verifyFiles(files, trust)).toMatchObject({ answer: "verified" });
});

test("a report cites the last full check, and claims nothing of damage since, which the next one finds", async () => {
  const { passed } = await readCheckResults(deployment.services);
  await edit(OLD_EVENT);
  const unaware = await report(early);
  expect(unaware.title).toMatch(/^The period passed its checks[^.]*$/);
  expect(unaware.text).toContain(`(event ${passed.index}), and later damage to them would not show here`);
  expect(unaware.checked.afresh.at(-1)).toEqual({ from: passed.body.size, to: unaware.checked.size });
  const later = { ...unaware.json.making, time: new Date(Date.now() + 9 * 86_400_000).toISOString() };
  expect(summariseIntegrity({ ...unaware.json, making: later }).title).toContain("last checked 9 days ago");

  expect((await checkInFull(deployment.services)).body.damage).toBe(`Event ${OLD_EVENT} was edited.`);
  await mend(OLD_EVENT);
  const { made, text, files } = await report(early);
  expect(made.body.verified).toBe(false);
  expect(text).toMatch(/^The last check of the log failed.*Event 5000 was edited/);
  expect((await verifyFiles(Object.fromEntries(files))).answer).toBe("failed");

  await checkInFull(deployment.services);
  expect((await report(early)).made.body.verified).toBe(true);
}, 60_000);

test("an event that a finding calls damaged is checked again, and what one report finds the next says too", async () => {
  await edit(OLD_EVENT + 1);
  const finding = {
    rule: "ledger-damaged",
    severity: "critical",
    events: [OLD_EVENT + 1],
    detail: "The worker met it.",
  };
  await deployment.services.gate.record(({ append }) => append("finding.raised", CONSOLE, makeFinding("x", finding)));
  expect((await report(early)).json.making.faults).toEqual(["Event 5001 was edited."]);
  expect((await report(early)).text).toMatch(/^The last check of the log failed.*Event 5001/);
});

test("the period's own content is checked afresh, whatever is on record", async () => {
  const { services } = deployment;
  const round = { began: new Date().toISOString(), size: services.log.head.size };
  await tamper(`delete from vault where first = ${early.first}`);
  const removed = `event ${early.first} was removed without an erasure`;
  expect((await report(early)).json.making.faults[0]).toContain(removed);
  // A full check that had come past this event by then clears the earlier failure, and must not clear this one.
  await recordCheck(services, round);
  expect((await readCheckResults(services)).failed?.body.damage).toContain(removed);
});
