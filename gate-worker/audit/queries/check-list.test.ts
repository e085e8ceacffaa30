import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { countReads, lender } from "../../compliance/lending.testing.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { Bitmap, project } from "../../worker/index.ts";
import { checkList } from "./check-list.ts";
import { createReader } from "./reader.ts";

let deployment;
let services;
let loans;
let first;
async function lendOn(day, runs) {
  deployment.clock.now = Date.parse(day);
  const { size } = services.log.head;
  await Promise.all(Array.from({ length: runs }, () => loans.lend()));
  await project(services, services.log.head.size);
  return services.log.head.size - size;
}
const check = (question = {}, id = loans.agent.id, reader = createReader(services, CONSOLE)) =>
  countReads(services, () => checkList(services, reader, id, question));
const AGREES = { missing: [], extra: [] };

beforeAll(async () => {
  deployment = await testDeployment(undefined, { now: Date.parse("2026-03-01T12:00:00Z") });
  ({ services } = deployment);
  loans = await lender(deployment, "loans");
  await lendOn("2026-03-01T12:00:00Z", 20);
});
afterAll(() => deployment.destroy());

test("a check of a day reads that day", async () => {
  const events = await lendOn("2026-03-02T12:00:00Z", 1);
  await lendOn("2026-03-03T12:00:00Z", 1);
  const { result, leaves } = await check({ query: "on:2026-03-02" });
  expect(result).toMatchObject({ ...AGREES, read: events, sealedSince: null });
  expect(result.inLedger).toBeGreaterThan(0);
  expect(leaves).toBeLessThan(events + 25);
});

test("a check of all time reads everything once, and then only what is new, for any principal", async () => {
  ({ result: first } = await check());
  expect(first).toMatchObject({ ...AGREES, read: first.size, sealedSince: null });
  const events = await lendOn("2026-03-04T12:00:00Z", 1);
  const { result, leaves } = await check();
  expect(result).toMatchObject({ ...AGREES, read: events, sealedSince: "2026-03-03T12:00:00.000Z" });
  expect([result.inLedger, leaves]).toEqual([(first.inLedger / 22) * 23, events]);
  expect((await check({}, CONSOLE)).result).toMatchObject({ ...AGREES, read: 0 });
  expect((await check({ at: first.view.at })).result).toMatchObject({ inLedger: first.inLedger, read: events });
});

test("a seal does not hide an old event that the list has lost", async () => {
  const { index } = (await deployment.events()).find(({ type }) => type === "run.opened");
  const { and } = Bitmap.prototype;
  const losing = vi.spyOn(Bitmap.prototype, "and").mockImplementation(function (other) {
    return and.call(this, other).without(Bitmap.of([index]));
  });
  const { result } = await check().finally(() => losing.mockRestore());
  expect(result).toMatchObject({ missing: [index], read: result.size, sealedSince: null });
});

test("a seal that was edited, or is of another reach, counts for nothing", async () => {
  const folder = join(services.folder, "checked-lists");
  const file = join(folder, (await readdir(folder))[0]);
  await writeFile(file, (await readFile(file, "utf8")).replace("2026-03", "2026-04"));
  expect((await check()).result).toMatchObject({ ...AGREES, sealedSince: null });
  const narrow = { ...createReader(services, CONSOLE), systems: ["loans"] };
  expect((await check({}, loans.agent.id, narrow)).result).toMatchObject({ ...AGREES, sealedSince: null });
  expect((await check({}, loans.agent.id, narrow)).result).toMatchObject({ ...AGREES, read: 0 });
});
