import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { listGaps } from "../../../evidence/report/text/gaps.ts";
import { summariseIntegrity } from "../../../evidence/report/text/summary.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { findSchedule } from "../../../flow/governance/schedules.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { announce } from "../../notifications/announce.ts";
import { payables } from "../packs/story.testing.ts";
import { announceEndedReports, orderDueReports } from "./keep-schedules.ts";
import { makeReport } from "./make-report.ts";
import { waitingReports } from "./orders.ts";
import { fetchReport, pagesOf, verifyFiles } from "./report.testing.ts";
import { findNextPeriod, scheduleReports } from "./schedule.ts";

vi.mock("../../notifications/announce.ts", { spy: true });

let deployment;
beforeAll(async () => {
  deployment = await testDeployment(undefined, { now: Date.parse("2026-01-15T09:00:00Z") });
});
afterAll(() => deployment.destroy());

const at = (time) => (deployment.clock.now = Date.parse(time));
const waiting = () => waitingReports(deployment.services.gate.governance);
const twice = (step) => Promise.all([step(deployment.services), step(deployment.services)]);
const next = () => findNextPeriod(findSchedule(deployment.services.gate.governance, "payables"));

test("each period gets one report through downtime and restarts, which says what changed; a failure is a finding", async () => {
  await (await payables(deployment)).payListed();
  await scheduleReports(deployment.services, CONSOLE, { every: "Monthly", timeZone: "europe/berlin" });
  at("2026-01-31T22:59:59Z");
  await orderDueReports(deployment.services);
  expect(waiting()).toEqual([]);

  at("2026-04-02T08:00:00Z");
  const orders = [];
  for (const month of ["January", "February", "March"]) {
    await twice(orderDueReports);
    const [ordered, ...others] = waiting();
    expect(others).toEqual([]);
    orders.push(ordered);
    if (month !== "March") await makeReport(deployment.services, ordered);
    else
      await deployment.services.gate.record(({ append }) =>
        append("report.failed", CONSOLE, { report: ordered.index, detail: "No room." }),
      );
    if (month === "February") await deployment.restart();
    await announceEndedReports(deployment.services);
  }
  await twice(orderDueReports);
  await twice(announceEndedReports);
  expect(waiting()).toEqual([]);
  expect(orders.map(({ body }) => [body.from, body.until])).toEqual([
    ["2025-12-31T23:00:00.000Z", "2026-01-31T23:00:00.000Z"],
    ["2026-01-31T23:00:00.000Z", "2026-02-28T23:00:00.000Z"],
    ["2026-02-28T23:00:00.000Z", "2026-03-31T22:00:00.000Z"],
  ]);

  const changed = "runs from 1 to 0 and allowed calls from 1 to 0";
  expect(announce.mock.calls.map(([, { sentence }]) => sentence)).toEqual([
    expect.stringContaining("first scheduled report"),
    expect.stringContaining(changed),
  ]);
  const { files, json } = await fetchReport(deployment, orders[1].index);
  expect((await pagesOf(files.get("report.pdf")))[0]).toContain(changed);
  expect((await verifyFiles(files)).flaws).toEqual([]);
  const findings = (await deployment.events()).filter(({ type }) => type === "finding.raised");
  expect(findings).toMatchObject([{ body: { rule: "report-failed", system: "payables" } }]);

  const anchored = { ...json, making: { ...json.making, anchored: "all", time: "2026-02-10T00:00:00.000Z" } };
  expect(summariseIntegrity(anchored).title).toBe("The log passed its checks, but the period has not ended");
  const lacking = { ...json, making: { ...json.making, anchored: "all", unanchoredFrom: 9 } };
  expect(summariseIntegrity(lacking).title).toContain("an anchor is missing");
  expect(JSON.stringify(listGaps(lacking))).toContain("one is missing for the events from 9 on");
  expect(JSON.stringify(listGaps(anchored))).not.toContain("no anchor at the period's end");
}, 120_000);

test("a report that could not be made is tried twice more, after an hour and a day", async () => {
  for (const hours of [1, 24]) {
    deployment.clock.now += hours * 3_600_000 - 1000;
    await orderDueReports(deployment.services);
    expect(waiting()).toEqual([]);
    deployment.clock.now += 2000;
    await twice(orderDueReports);
    expect(waiting()).toMatchObject([{ body: { from: "2026-02-28T23:00:00.000Z" } }]);
    const body = { report: waiting()[0].index, detail: "No room." };
    await deployment.services.gate.record(({ append }) => append("report.failed", CONSOLE, body));
    await announceEndedReports(deployment.services);
  }
  at("2026-04-20T00:00:00Z");
  await orderDueReports(deployment.services);
  expect(waiting()).toEqual([]);
  const findings = (await deployment.events()).filter(({ type }) => type === "finding.raised");
  expect(findings.map(({ body }) => body.detail)).toEqual(
    ["after 1 hour", "after 24 hours", "Order it again"].map((advice) => expect.stringContaining(advice)),
  );
});

test("a change of interval or zone leaves out no day, and a stale or mistyped one is refused", async () => {
  const set = (request) => scheduleReports(deployment.services, CONSOLE, request);
  await set({ every: "quarter", timeZone: "America/New_York" });
  expect(next()).toMatchObject({ from: "2026-03-31T22:00:00.000Z", until: "2026-07-01T04:00:00.000Z" });
  await expect(set({ every: "month", seen: "none" })).rejects.toThrow("changed after you opened");
  await expect(set({ every: "week" })).rejects.toThrow("month, quarter or never");
  await set({ every: "never" });
  at("2027-01-01T12:00:00Z");
  await orderDueReports(deployment.services);
  expect(waiting()).toEqual([]);
});
