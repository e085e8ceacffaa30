import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { POSTGRES, withoutPostgres, withoutTriggers } from "../../../db/database.testing.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { selectRows } from "../../../ledger/verify/rows.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { beginRotation } from "../secret/begin.ts";
import { finishRotation } from "../secret/finish.ts";
import { checkIfDue } from "./feature.ts";
import { findDamage, listWholeLog } from "./find-damage.ts";
import { checkInFull } from "./full-check.ts";
import { recordCheck } from "./record.ts";
import { readCheckStatus } from "./status.ts";

vi.mock("../../../ledger/verify/rows.ts", { spy: true });

const HOUR = 3_600_000;

let deployment;
beforeAll(async () => {
  deployment = await testDeployment(undefined, { now: Date.parse("2026-05-01T00:00:00Z") });
  await deployment.system("payables");
  await deployment.services.gate.record(({ append }) => {
    for (let n = 0; n < 600; n += 1) append("server.stopped", CONSOLE, { instance: "a" });
  });
});
afterAll(() => deployment.destroy());

const status = () => readCheckStatus(deployment.services);
const tamper = (statement) => withoutTriggers(deployment.place.database, statement);
const metrics = async () => (await (await deployment.app.request("/metrics")).text()).match(/^flowledger_check.*/gm);

/** The indexes from which it read rows. With `stopAt`, the server stops as it reads those. */
async function lookForWork({ stopAt = -1, suspected = -1 } = {}) {
  const stopping = new AbortController();
  const starts = () => selectRows.mock.calls.map(([, from]) => from ?? 0);
  const isGateBusy = () => void (starts().includes(stopAt) && stopping.abort());
  selectRows.mockClear();
  const check = checkIfDue({ ...deployment.services, isGateBusy }, stopping.signal, suspected);
  await (stopAt < 0 ? check : expect(check).rejects.toThrow("aborted"));
  return starts();
}

test("it goes on after a restart, and is then not due for a day", async () => {
  const began = new Date(deployment.clock.now).toISOString();
  const { size } = deployment.services.log.head;
  expect(await lookForWork({ stopAt: 256 })).toEqual([0, 256]);
  await deployment.restart();
  deployment.clock.now += HOUR;
  expect(await status()).toMatchObject({ passed: undefined, running: { began, done: 512, total: size } });
  expect(await metrics()).toContain(`flowledger_check_remaining_events ${size - 512}`);

  expect(await lookForWork()).toEqual([512]);
  expect(await status()).toMatchObject({ passed: { body: { began, size, damage: null } }, running: undefined });
  expect(await metrics()).toContain(`flowledger_check_passed_timestamp_seconds ${Date.parse(began) / 1000}`);
  deployment.clock.now += 22 * HOUR;
  expect(await lookForWork()).toEqual([]);
  deployment.clock.now += HOUR;
  expect(await lookForWork({ stopAt: 256 })).toEqual([0, 256]);
});

test("a saved round that was edited is begun again, and so finds the damage that it would have passed", async () => {
  await tamper("update events set leaf = leaf || ' ' where index = 100; update logins set sealed = sealed || 'x'");
  await lookForWork();
  expect(await status()).toMatchObject({ passed: undefined, failed: { body: { damage: "Event 100 was edited." } } });
  expect(await metrics()).toContain("flowledger_check_failed 1");
  const [finding] = await deployment.services.log.streamTail("operations", 1);
  expect(finding.entry.body).toMatchObject({ rule: "ledger-damaged", severity: "critical", events: [100] });
});

test("a failure cannot be hidden, and only a check that began after it clears it", async () => {
  const { failed } = await status();
  await tamper(`update events set stream = 'hidden' where index = ${failed.index}`);
  expect(await metrics()).toContain("flowledger_check_failed 1");
  expect(await status()).toMatchObject({ passed: undefined, unreadable: expect.stringContaining("operations/checks") });
  await tamper(`update events set stream = '${failed.stream}' where index = ${failed.index}`);
  await tamper("update events set leaf = rtrim(leaf) where index = 100");

  await recordCheck(deployment.services, { began: failed.time, size: failed.index });
  expect(await status()).toMatchObject({ passed: undefined, failed });
  expect(await lookForWork()).toEqual([]);
  deployment.clock.now += HOUR;
  await lookForWork();
  expect(await status()).toMatchObject({ passed: { body: { damage: null } }, failed: undefined });
});

test("damage that comes back after a repair is a new finding, once", async () => {
  const count = async () => (await deployment.events()).filter(({ type }) => type === "finding.raised").length;
  const before = await count();
  await tamper("update events set leaf = leaf || ' ' where index = 100");
  for (const _ of [1, 2]) await checkInFull(deployment.services);
  await tamper("update events set leaf = rtrim(leaf) where index = 100");
  await checkInFull(deployment.services);
  expect(await count()).toBe(before + 1);
});

test("a failure is recorded even if its finding cannot be", async () => {
  const logged = vi.spyOn(deployment.services.logger, "error").mockImplementation(() => {});
  await tamper("update events set leaf = leaf || ' ' where index = 100; update idempotency_keys set first = first - 1");
  await checkInFull(deployment.services).finally(() =>
    tamper("update events set leaf = rtrim(leaf) where index = 100; update idempotency_keys set first = first + 1"),
  );
  expect(await status()).toMatchObject({ passed: undefined, failed: { body: { damage: "Event 100 was edited." } } });
  expect(logged).toHaveBeenCalledOnce();
  await checkInFull(deployment.services);
});

test("a finding of damage makes it due at once", async () => {
  expect(await lookForWork({ stopAt: 0, suspected: deployment.services.log.head.size })).toEqual([0]);
});

test("a rotation of the secret in the middle of a check is no damage", async () => {
  const { services } = deployment;
  let rotation;
  const rotate = () => (rotation ??= beginRotation(services).then(() => finishRotation(services)));
  expect(await findDamage(services, listWholeLog(services.log.head.size), rotate)).toBeUndefined();
  expect(services.log.secrets).toEqual({ inForce: 2, oldest: 2 });
});

test.skipIf(withoutPostgres)("of several that look for work at once, one makes the check", async () => {
  const { services, events, destroy } = await testDeployment(POSTGRES);
  onTestFinished(destroy);
  await Promise.all([1, 2, 3].map(() => checkIfDue(services, new AbortController().signal)));
  expect((await events()).filter(({ type }) => type === "log.checked")).toMatchObject([{ body: { damage: null } }]);
});
