import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { purgeBefore } from "../../flow/governance/retention.ts";
import { verifyLog } from "../../ledger/verify.ts";
import { createReader, forgetView, saveView } from "../audit/index.ts";
import { testDeployment } from "../core/services.testing.ts";
import { putTree } from "../governance/tree/put-tree.ts";
import { reviewRecovery } from "../server/recovery/review.ts";
import { replayAll } from "../worker/full-replay.ts";
import { project } from "../worker/index.ts";
import { placeHold, prepareHolds, releaseHold } from "./holds.ts";
import { countReads, join, LENDING, lender, vaultText } from "./lending.testing.ts";
import { findUnaccepted, parseMonths, readProfile, setProfile, undoShortening } from "./profile.ts";
import { A_WRITE, purge } from "./purge.ts";

test.each([
  ["2026-09-15T23:59:59.999Z", 6, "2026-03-14"],
  ["2026-08-31T00:00:00.000Z", 6, "2026-02-27"],
  ["2028-08-31T00:00:00.000Z", 6, "2028-02-28"],
  ["2027-01-01T00:00:00.000Z", 60, "2021-12-31"],
])("on %s, %i calendar months are over for what is from before %s", (now, months, day) => {
  expect(purgeBefore(now, months)).toBe(`${day}T00:00:00.000Z`);
});

test("a retention period is typed in whole months", () => {
  expect([" 6 ", "24 Months", ""].map(parseMonths)).toEqual([6, 24, null]);
  for (const typed of ["180 days", "6.5", "-6"]) expect(() => parseMonths(typed)).toThrow("calendar months");
});

describe("the purge", () => {
  let deployment;
  let services;
  let hold;
  const retain = (system, retentionMonths, actor = CONSOLE, saving = { accepted: retentionMonths }) =>
    setProfile(services, actor, system, { purpose: "A purpose", riskClass: null, retentionMonths }, saving);

  async function purgeOn(day) {
    deployment.clock.now = Date.parse(day);
    return { applied: (await purge(services)).map(({ body }) => body), vault: await vaultText(deployment) };
  }

  beforeAll(async () => {
    deployment = await testDeployment(undefined, { now: Date.parse("2026-03-01T12:00:00Z") });
    ({ services } = deployment);
    const [loans, other] = [await lender(deployment, "loans"), await lender(deployment, "other")];
    await loans.lend({ document: "From March" });
    await other.lend({ document: "Of the other system" });
    await loans.agent.post("/v1/events", { stream: "s", type: "t", data: "Of no system" });
    hold = await placeHold(services, CONSOLE, {
      run: await loans.lend({ document: "Under a hold" }),
      reason: "A lawsuit",
    });
    deployment.clock.now = Date.parse("2026-05-01T12:00:00Z");
    await loans.lend({ document: "From May" });
    for (const [system, name] of [
      ["loans", "Nina New"],
      ["other", "Otis Other"],
    ]) {
      const files = new Map([
        [POLICY_PATH, LENDING],
        ["lists/customers.csv", `name,email\n${name},n@mail.example\n`],
      ]);
      await services.gate.record((recorder) => putTree(recorder, CONSOLE, system, files));
    }
    await retain("loans", 6);
  });
  afterAll(() => deployment.destroy());

  test("cannot be set below six months, or by anyone but a compliance officer of the system", async () => {
    await expect(retain("loans", 5)).rejects.toThrow("below six calendar months");
    const officer = await join(deployment, "An Officer", { roles: ["compliance"], systems: ["other"] });
    await expect(retain("loans", 12, officer)).rejects.toThrow("compliance role");
    await expect(placeHold(services, officer, { system: "loans", reason: "Why not" })).rejects.toThrow(
      "compliance role",
    );
  });

  test("takes nothing after 184 days", async () => {
    const { applied, vault } = await purgeOn("2026-09-01T12:00:00Z");
    expect(applied).toEqual([]);
    expect(vault).toContain("From March");
  });

  test("then takes that system's old content, and not what is held, newer or another's", async () => {
    const { applied, vault } = await purgeOn("2026-09-03T00:00:00Z");
    expect(applied).toMatchObject([{ system: "loans", months: 6, items: 7, held: 7 }]);
    expect(vault).not.toContain("From March");
    for (const kept of ["Under a hold", "From May", "Of the other system", "Of no system", "Ida Listed"])
      expect(vault).toContain(kept);
    expect((await purgeOn("2026-09-04T00:00:00Z")).applied).toEqual([]);
  });

  test("takes what was held once the hold is released, and looks at no other run for it", async () => {
    const runs = (await deployment.events()).filter(({ type, time }) => type === "run.opened" && time < "2026-04");
    async function listScannedRuns() {
      const scan = vi.spyOn(services.log, "scanContent");
      await purge(services);
      const ranges = [...scan.mock.calls];
      scan.mockRestore();
      return runs
        .filter(({ index }) => ranges.some(([from, until]) => from <= index && index < until))
        .map(({ stream }) => stream);
    }
    expect(await listScannedRuns()).toEqual([]);
    await releaseHold(services, CONSOLE, hold.index, "Settled");
    expect(await listScannedRuns()).toEqual([`run/${hold.body.run}`]);
    expect(await vaultText(deployment)).not.toContain("Under a hold");
  });

  test("waits for the review of a recovery, which may have lost a hold", async () => {
    await services.gate.record(({ append, commit, next }) =>
      append("log.recovered", CONSOLE, { restored: next, checkpoint: null, reason: commit("A restore") }),
    );
    expect((await purgeOn("2026-12-01T00:00:00Z")).vault).toContain("From May");
    await reviewRecovery(services, CONSOLE, "Holds checked");
  });

  test("shows what a shorter period would destroy, and waits seven days in which it can be undone", async () => {
    await retain("other", 120);
    expect((await purgeOn("2027-01-01T00:00:00Z")).vault).toContain("Of the other system");
    const refusal = await retain("other", 6, CONSOLE, {}).catch((error) => error);
    expect(findUnaccepted(refusal)).toMatchObject({
      starts: "2027-01-08T00:00:00.000Z",
      runs: 1,
      before: "2026-07-07T00:00:00.000Z",
    });
    expect(findUnaccepted(refusal).kinds).toContainEqual({ what: "Content of runs", system: "other", items: 7 });

    await retain("other", 6);
    expect((await purgeOn("2027-01-07T23:59:59Z")).vault).toMatch(/Of the other system.*Of no system/);
    await undoShortening(services, CONSOLE, "other");
    expect((await purgeOn("2027-01-09T00:00:00Z")).vault).toContain("Of the other system");
    expect((await readProfile(services, "other")).profile).toMatchObject({
      retentionMonths: 120,
      purpose: "A purpose",
    });

    // A second save, though it lengthens the period, does not cut the wait short.
    await retain("other", 6);
    await retain("other", 7);
    expect((await purgeOn("2027-01-15T23:59:59Z")).vault).toContain("Of the other system");
    expect((await purgeOn("2027-01-16T00:00:00Z")).vault).not.toContain("Of the other system");
  });

  test("is not set by a form that saw an earlier profile", async () => {
    const { version } = await readProfile(services, "loans");
    await retain("loans", 8, CONSOLE, { seen: String(version) });
    await expect(retain("loans", 6, CONSOLE, { seen: String(version), accepted: 6 })).rejects.toThrow("changed after");
  });

  test("takes replaced lists, and content of no system once every system has a period; leaves and verdicts stay", async () => {
    const { vault } = await purgeOn("2028-01-01T00:00:00Z");
    expect(vault).not.toMatch(/From May|Of the other system|Of no system|Ida Listed/);
    for (const kept of ["Nina New", "Otis Other", "An Officer", "A purpose", "Test agent"])
      expect(vault).toContain(kept);
    expect(await verifyLog(services)).toMatchObject({ ok: true });
    expect((await replayAll(services)).divergences).toBe(0);
  });

  test("takes a saved view once it is removed, and not while it is in use", async () => {
    const reader = createReader(services, CONSOLE);
    const view = { view: "calls", name: "Mine", query: "reference:Watched", shared: false, watched: true };
    const index = await saveView(services, reader, view);
    await project(services, services.log.head.size);
    expect((await purgeOn("2029-01-01T00:00:00Z")).vault).toContain("reference:Watched");
    await forgetView(services, reader, index);
    await project(services, services.log.head.size);
    expect((await purgeOn("2029-01-02T00:00:00Z")).vault).not.toContain("reference:Watched");
  });

  describe("of much content", () => {
    const REFUSED = { system: "loans", by: "gate", rule: "outside-surface" };
    const write = (count, text) =>
      Promise.all(
        Array.from({ length: count }, (_, nth) =>
          services.gate.record(({ append, commit }) =>
            append("change.refused", CONSOLE, { ...REFUSED, detail: commit(text(nth)), diff: commit("") }),
          ),
        ),
      );
    const holdEvents = async (events) => {
      const place = await prepareHolds(
        services,
        "loans",
        events.map(({ index }) => index),
      );
      return async () => (await services.gate.record((recorder) => place(recorder, CONSOLE, "A lawsuit")))[0];
    };
    const countOn = (day) => {
      deployment.clock.now = Date.parse(day);
      return countReads(services, () => purge(services));
    };

    test("takes short turns at the writer, and spares what a hold covers from just before a turn", async () => {
      const small = await write(200, (nth) => `Small ${nth}.`);
      const large = await write(4, () => "x".repeat(A_WRITE.bytes * 0.6));
      const placeLate = await holdEvents([small[40]]);
      const { size } = services.log.head;
      const record = services.gate.record.bind(services.gate);
      const spy = vi.spyOn(services.gate, "record");
      spy.mockImplementationOnce(record).mockImplementationOnce((work) => placeLate().then(() => record(work)));
      expect((await purgeOn("2030-01-01T00:00:00Z")).vault.match(/Small \d+/g)).toEqual(["Small 40"]);
      spy.mockRestore();
      const turns = (await deployment.events()).filter(({ type, index }) => type === "content.erased" && index >= size);
      expect(Math.max(...turns.map(({ body }) => body.items))).toBe(A_WRITE.items);
      const isIn = ({ body }, { index }) => body.events.some(([first, last]) => first <= index && index <= last);
      expect(Math.max(...turns.map((turn) => large.filter((event) => isIn(turn, event)).length))).toBe(1);
    });

    test("reads only what a released hold kept, however scattered, and the day after nothing again", async () => {
      const held = [];
      for (let nth = 0; nth < 40; nth++) {
        held.push(...(await write(1, () => "Scattered")));
        await services.gate.record(({ append }) => {
          for (let beat = 0; beat < 70; beat++) append("report.downloaded", CONSOLE, { report: 0 });
        });
        await write(1, () => "Between");
      }
      const hold = await (await holdEvents(held))();
      expect((await countOn("2031-01-01T00:00:00Z")).rows).toBeGreaterThan(80);
      // Also for the system that had nothing in all that time.
      const daily = await countOn("2031-01-02T00:00:00Z");
      expect(daily.rows).toBeLessThan(15);
      await releaseHold(services, CONSOLE, hold.index, "Settled");
      expect((await countOn("2031-01-02T00:00:00Z")).rows).toBe(daily.rows + held.length);
      expect(await vaultText(deployment)).not.toContain("Scattered");
    });
  });
});
