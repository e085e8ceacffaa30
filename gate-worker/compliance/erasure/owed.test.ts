import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { runStream } from "../../../flow/events/streams.ts";
import { createReader } from "../../audit/index.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { catchUp } from "../../worker/catch-up.ts";
import { noteInCase, openCase } from "../cases/acts.ts";
import { placeHold, releaseHold } from "../holds.ts";
import { enrolSigner, lender, vaultText } from "../lending.testing.ts";
import { readProfile, setProfile } from "../profile.ts";
import { downloadReport } from "../reports/orders.ts";
import { reportOn } from "../reports/report.testing.ts";
import { resolveRun } from "../runs.ts";
import { destroy } from "./destroy.ts";
import { erase, eraseReport } from "./erase.ts";
import { exportFound } from "./export-subject.ts";
import { listOwing } from "./owed.ts";
import { planErasure } from "./plan.ts";
import { previewErasure } from "./preview.ts";
import { indexSubjects } from "./word-index/keep-up.ts";

let deployment;
let services;
let loans;
beforeAll(async () => {
  deployment = await testDeployment(undefined, { now: Date.parse("2026-03-01T12:00:00Z") });
  ({ services } = deployment);
  loans = await lender(deployment, "loans");
});
afterAll(() => deployment.destroy());

const subject = (...identifiers) => ({ target: { cause: "subject", identifiers } });
const hold = (scope) => placeHold(services, CONSOLE, { ...scope, reason: "A lawsuit" });
const release = ({ index }) => releaseHold(services, CONSOLE, index, "Settled");

async function carryOut(request) {
  const preview = await previewErasure(services, CONSOLE, request);
  // So the erasure goes ahead only if the index leads to what the preview found by reading the newest content.
  await indexSubjects(services);
  return { preview, ...(await erase(services, CONSOLE, { ...request, previewed: preview.digest, reason: "Case 7" })) };
}

test("a profile loses only the text that names the person, after a warning, and is then incomplete", async () => {
  const texts = { provider: "A", deployer: "B", purpose: "C", model: "D", version: "E", oversight: "Olga Overseer" };
  await setProfile(services, CONSOLE, "loans", { ...texts, riskClass: "annex-i", retentionMonths: 60 });
  expect((await readProfile(services, "loans")).isComplete).toBe(true);
  const { preview } = await carryOut(subject("Olga Overseer"));
  expect(preview.warnings.join()).toMatch(/profile in force for loans will lose "[^"]+", and keep its other texts/);
  expect(await readProfile(services, "loans")).toMatchObject({
    isComplete: false,
    gone: ["oversight"],
    profile: { provider: "A", version: "E" },
  });
  expect(await vaultText(deployment)).not.toContain("Olga");
});

test("a held report that names a person is owed, and a second search finds it when her name is gone", async () => {
  await loans.lend({ euros: 2000, signing: { signer: await enrolSigner(deployment, "Sina Signer"), reason: "Fine" } });
  const report = await reportOn(deployment, { system: "loans" });
  expect(report.json.words.profile).toMatchObject({ provider: "A" });
  const held = await hold({ system: "loans" });
  const first = await carryOut(subject("Sina Signer"));
  expect(await listOwing(services)).toMatchObject([{ erasure: { index: first.index }, isDue: false }]);
  const fromPage = await eraseReport(services, CONSOLE, report.index, "Made by mistake");
  expect(fromPage.body).toMatchObject({ erased: [], kept: [{ by: held.index }] });

  await release(held);
  expect(await listOwing(services)).toMatchObject([{ isDue: true }, { isDue: true }]);
  // Someone else with her first name takes over no order, though the report's own words match.
  const namesake = await planErasure(services, CONSOLE, subject("Sina"));
  expect(namesake).toMatchObject({ continues: [], items: [{ type: "report.made" }] });
  expect((await carryOut(subject("signer, sina"))).body).toMatchObject({
    reports: [report.index],
    continues: [first.index],
  });
  await expect(downloadReport(services, CONSOLE, report.index)).rejects.toThrow("erased");
  expect((await carryOut({ order: fromPage.index })).body).toMatchObject({ erased: [], kept: [] });
  expect(await listOwing(services)).toEqual([]);
  expect(await vaultText(deployment)).not.toMatch(/sina/i);
});

test("an erasure of format 1, which stored nothing, is finished from what it destroyed", async () => {
  const { post, call } = await loans.open();
  await post("sources", { source: "user.prompt", content: "Assess Edda Edge" });
  deployment.clock.now = Date.parse("2026-03-02T12:00:00Z");
  await call("lend", { amount: "5.00 EUR", note: "She is poor" });
  const held = await hold({ system: "loans", from: "2026-03-02" });
  const going = (await planErasure(services, CONSOLE, subject("Edda Edge"))).items.filter(({ kept }) => !kept);
  const old = await services.gate.record((recorder) => {
    const erased = [{ system: "loans", items: going.length, first: going[0].at, last: going.at(-1).at }];
    const kept = [{ why: "hold", by: held.index, items: 2 }];
    const event = recorder.append("erasure.ordered", CONSOLE, {
      cause: "subject",
      reason: recorder.commit("Old"),
      erased,
      reports: [],
      kept,
    });
    destroy(recorder, CONSOLE, { cause: "subject", order: event.index }, going);
    return event;
  });
  await release(held);
  expect(await listOwing(services)).toMatchObject([{ knowsTarget: false, isDue: true }]);
  await expect(carryOut({ order: old.index })).rejects.toThrow("Give the person");
  expect(await vaultText(deployment)).toContain("She is poor");
  await carryOut({ order: old.index, ...subject("Edda Edge") });
  expect(await vaultText(deployment)).not.toContain("She is poor");
  expect(await listOwing(services)).toEqual([]);
});

test("a person's export has only her rows of a reconciliation, and the preview says that it goes whole", async () => {
  const entries = [{ line: { name: "Rhea Row" } }, { line: { name: "Otto Other" } }];
  await services.gate.record(({ append, commitFile }) => {
    const result = commitFile(JSON.stringify({ file: { name: "march.csv" }, entries }));
    return append("reconciliation.kept", CONSOLE, {
      result,
      level: "internal",
      systems: ["loans"],
      from: null,
      size: 1,
    });
  });
  const { lines } = await exportFound(services, CONSOLE, subject("Rhea Row").target);
  expect(JSON.parse((await lines.next()).value).content).toEqual([entries[0]]);
  expect((await carryOut(subject("Rhea Row"))).preview.warnings.join()).toMatch(/reconciliation .* destroyed whole/);
});

test("a hold on a run keeps the notes of a case that gathered it", async () => {
  const [run, reader] = [await loans.lend(), createReader(services, CONSOLE)];
  const [{ entry }] = await services.log.stream(runStream(run));
  const asked = { system: "loans", title: "A dispute" };
  const { case: id } = await openCase(services, reader, asked, { events: [entry.index] });
  await noteInCase(services, reader, id, "note", "Dora Disputes the score. Keep for court.");
  const held = await hold({ run });
  const { index, body } = await carryOut(subject("Dora Disputes"));
  expect(body).toMatchObject({ erased: [], kept: [{ by: held.index, items: 1 }] });
  await release(held);
  await carryOut({ order: index });
  expect(await vaultText(deployment)).not.toContain("Dora");
});

test("a person's export takes nothing from the order of someone who shares an identifier", async () => {
  const held = await hold({ run: await loans.lend({ document: "Bruno Brother is in arrears" }) });
  await loans.lend({ document: "Selma Sister earns well" });
  const { index } = await carryOut(subject("Bruno Brother", "family@example.com"));
  const { lines } = await exportFound(services, CONSOLE, subject("Selma Sister", "family@example.com").target);
  let exported = "";
  for await (const line of lines) exported += line;
  expect(exported).toContain("Selma");
  expect(exported).not.toContain("Bruno");
  await release(held);
  await carryOut({ order: index });
});

test("an erasure makes the gate load only the erased run again", async () => {
  const [erased, other] = [await loans.open(), await loans.open()];
  const source = ({ post }, content) => post("sources", { source: "user.prompt", content, read: false });
  await source(other, "Before");
  const { value } = await source(erased, "About Carl Cached");
  await source(other, "After");
  await carryOut(subject("Carl Cached"));
  const stream = vi.spyOn(services.log, "stream");
  await source(other, "Later");
  await expect(erased.post("reads", { value })).rejects.toThrow("erased");
  expect(new Set(stream.mock.calls.map(([name]) => name))).toEqual(new Set([`run/${erased.run}`]));
  stream.mockRestore();
});

test("a run is given by its id, its short name or its address", async () => {
  const run = await loans.lend();
  await catchUp(services);
  const { run: open } = await loans.open();
  for (const id of [run, open]) {
    const name = id.slice(2, 8);
    for (const typed of [id, name, ` Run ${name} `, `r_${name}`, `https://ledger.example/runs/${id}?at=4#x`])
      expect(await resolveRun(services, typed)).toBe(id);
  }
  expect((await hold({ run: `Run ${run.slice(2, 8)}` })).body.run).toBe(run);
  await expect(resolveRun(services, "______")).rejects.toThrow("No run is named");
  await expect(resolveRun(services, "%")).rejects.toThrow("short name");
});
