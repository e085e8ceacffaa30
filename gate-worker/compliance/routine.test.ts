import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { withoutTriggers } from "../../db/database.testing.ts";
import { readRoutine } from "../../evidence/pack/routine.ts";
import { RulesCheck } from "../../evidence/verify/rules-check.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { evolveGovernance } from "../../flow/governance/evolve.ts";
import { permit } from "../../flow/governance/permit.ts";
import { CARRIED_EVERY } from "../../flow/governance/routine.ts";
import { findSchedule } from "../../flow/governance/schedules.ts";
import { FIRST_RULES } from "../../flow/rules.ts";
import { nodeSha256 } from "../../ledger/node-sha256.ts";
import { HeadState } from "../core/gate/head-state.ts";
import { testDeployment } from "../core/services.testing.ts";
import { replayAll } from "../worker/full-replay.ts";
import { Review } from "../worker/review.ts";
import { eventsOf, manifestOf } from "./packs/forge.testing.ts";
import { exportFiles, flawsOf, verifyFiles } from "./packs/story.testing.ts";
import { findReport, listReports } from "./reports/history.ts";
import { orderDueReports } from "./reports/keep-schedules.ts";
import { orderReport, waitingReports } from "./reports/orders.ts";
import { scheduleReports } from "./reports/schedule.ts";

const ORDER = { system: "payables", from: null, until: null, timeZone: "UTC" };
let deployment;
let early;
let scheduled;
let first;
const governance = () => deployment.services.gate.governance;
const record = (work) => deployment.services.gate.record(work);
const fail = (report) => record(({ append }) => append("report.failed", CONSOLE, { report, detail: "No room." }));

/** As a server did before the routine stream. */
const appendToGovernance = (type, body) =>
  deployment.services.gate.write((transaction, governance) => {
    const draft = { type, stream: "governance", actor: CONSOLE, body };
    permit(governance, { ...draft, time: transaction.time });
    const { entry } = transaction.append(draft);
    evolveGovernance(governance, entry);
    return entry;
  }, {});

const pileUp = (reports) =>
  record(({ append }) =>
    Array.from({ length: reports }, () => {
      const { index } = append("report.ordered", CONSOLE, ORDER);
      append("report.failed", CONSOLE, { report: index, detail: "No room." });
      return index;
    }),
  );

beforeAll(async () => {
  deployment = await testDeployment(undefined, { now: Date.parse("2026-01-15T09:00:00Z") });
  await deployment.system("payables");
  await scheduleReports(deployment.services, CONSOLE, { every: "month" });
  early = [await appendToGovernance("report.ordered", ORDER), await appendToGovernance("report.ordered", ORDER)];
  await fail(early[0].index);
  deployment.clock.now = Date.parse("2026-02-02T09:00:00Z");
  await orderDueReports(deployment.services);
  scheduled = waitingReports(governance()).at(-1);
  [first] = await pileUp(300);
});
afterAll(() => deployment.destroy());

test("a start reads and keeps a bounded part of 600 routine events, and loses nothing that is open", async () => {
  const before = governance().routine;
  await deployment.restart();
  const { log } = deployment.services;
  const reads = ["stream", "streamTail", "leaves"].map((method) => vi.spyOn(log, method));
  await new HeadState().follow(log);
  const rows = reads.flatMap(({ mock }) => mock.settledResults.flatMap(({ value }) => value));
  vi.restoreAllMocks();
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.length).toBeLessThan(CARRIED_EVERY + 10);
  expect(governance().events.length).toBeLessThan(10);
  expect(governance().routine).toEqual(before);
  expect(before.reports.map(({ ordered }) => ordered)).toEqual([early[1], scheduled]);
  expect(findSchedule(governance(), "payables").reached).toBe("2026-02-01T00:00:00.000Z");
  expect((await Review.resume(log, log.head.size)).governance.routine).toEqual(before);
});

test("a report that is no longer in memory is still found, and cannot end twice", async () => {
  for (const report of [early[0].index, first]) {
    expect((await findReport(deployment.services, report)).ended.type).toBe("report.failed");
    await expect(fail(report)).rejects.toThrow("No such report is waiting");
  }
  expect(await findReport(deployment.services, first + 1)).toBeUndefined();
  expect(await listReports(deployment.services, 2, first)).toMatchObject({
    reports: [{ ordered: scheduled }, { ordered: early[1] }],
    hasOlder: true,
  });
});

test("the rules refuse a record in the wrong stream, and a carrying that drops something", async () => {
  await expect(appendToGovernance("report.ordered", ORDER)).rejects.toThrow("does not belong in the governance");
  const draft = { type: "report.ordered", stream: "routine", actor: CONSOLE, body: ORDER, time: scheduled.time };
  expect(() => permit({ ...governance(), rules: FIRST_RULES }, draft)).toThrow("does not belong in the routine");
  const dropping = record(({ append }) => {
    append("report.failed", CONSOLE, { report: scheduled.index, detail: "Undone with the write." });
    append("routine.carried", CONSOLE, { open: [] });
  });
  await expect(dropping).rejects.toThrow("exactly what is open");
  expect(await record(({ governance }) => waitingReports(governance))).toEqual([early[1], scheduled]);
});

test("a day's pack holds a bounded lead-in, by which that day's records replay, and fails without it", async () => {
  const { services } = deployment;
  deployment.clock.now = Date.parse("2026-02-04T09:00:00Z");
  const ended = await fail(scheduled.index);
  await fail(early[1].index);
  await orderReport(services, CONSOLE, {});
  deployment.clock.now = Date.parse("2026-02-06T09:00:00Z");
  const files = await exportFiles(services, { from: "2026-02-04T00:00:00.000Z", until: "2026-02-05T00:00:00.000Z" });
  const events = eventsOf(files);
  expect(events.length).toBeLessThan(CARRIED_EVERY + 20);
  expect(events).toContainEqual(ended);
  expect(flawsOf(await verifyFiles(files))).toBe("");
  expect((await replayAll(services)).divergences).toBe(0);

  async function faultsWithout(isLeftOut) {
    const opened = new Map(
      Object.entries(files).map(([path, bytes]) => [path, { bytes: bytes.length, chunks: () => [bytes] }]),
    );
    const rules = new RulesCheck(nodeSha256, opened, manifestOf(files).scope);
    await rules.shelve(events.find(({ type }) => type === "tree.changed").body.policy);
    return events.filter((event) => !isLeftOut(event)).flatMap((event) => rules.faultsOf(event));
  }
  expect(await faultsWithout(() => false)).toEqual([]);
  for (const isLeftOut of [({ type }) => type === "routine.carried", ({ index }) => index === scheduled.index])
    expect((await faultsWithout(isLeftOut))[0]).toContain("routine stream that it depends on is missing");
});

test("SQL cannot hide the last routine events before a pack's period or the worker's place", async () => {
  const [hidden, next] = (await deployment.services.log.streamTail("routine", 2)).map(({ entry }) => entry.index);
  await withoutTriggers(deployment.place.database, `update events set stream = 'hidden' where index = ${hidden}`);
  await expect(readRoutine(deployment.services.log, next)).rejects.toMatchObject({ code: "tampered" });
});
