import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DATABASES } from "../../../db/database.testing.ts";
import { diffBetween } from "../../../flow/change/diff.ts";
import { POLICY_PATH } from "../../../flow/change/tree.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { verifyLog } from "../../../ledger/verify.ts";
import { refuse } from "../../change/refuse.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { putTree } from "../../governance/tree/put-tree.ts";
import { catchUp } from "../../worker/catch-up.ts";
import { replayAll } from "../../worker/full-replay.ts";
import { createTokeniser } from "../../worker/search/tokens.ts";
import { placeHold, releaseHold } from "../holds.ts";
import { CUSTOMERS, enrolSigner, join, LENDING, lender, tablesText, vaultText } from "../lending.testing.ts";
import { carryOut, erase } from "./erase.ts";
import { exportFound } from "./export-subject.ts";
import { planErasure } from "./plan.ts";
import { previewErasure } from "./preview.ts";
import { toReceipt } from "./receipt.ts";
import { indexSubjects } from "./word-index/keep-up.ts";

const subject = (...identifiers) => ({ cause: "subject", identifiers });

describe.each(DATABASES)("erasure, on $name", (kind) => {
  let deployment;
  let services;
  let loans;
  beforeAll(async () => {
    deployment = await testDeployment(kind);
    ({ services } = deployment);
    loans = await lender(deployment, "loans");
  });
  afterAll(() => deployment.destroy());

  async function previewAndErase(target, more = {}) {
    const preview = await previewErasure(services, CONSOLE, { target, ...more });
    await indexSubjects(services);
    const event = await erase(services, CONSOLE, { target, ...more, previewed: preview.digest, reason: "Case 7" });
    return { preview, event, body: event.body, vault: await vaultText(deployment) };
  }

  const everyTable = () => tablesText(deployment);

  test("leaves a person in no table in any form that the keys can read, and all still verifies", async () => {
    const signer = await enrolSigner(deployment, "A Signer");
    await loans.lend({ document: "Somebody else earns well", note: "Note on somebody else" });
    await loans.lend({
      document: "I, Greta Núñez, earn little",
      note: "The applicant is poor",
      euros: 2345,
      signing: { signer, reason: "Phoned Ms NUNEZ, Greta" },
    });
    const { post, call } = await loans.open({ title: "Greta Núñez again" });
    await post("sources", { source: "user.prompt", content: "A prompt from before" });
    const { value } = await post("sources", {
      source: "file",
      content: { name: "Greta Núñez", income: "1234 a month" },
      read: false,
    });
    const income = await post("operations", { compute: { operation: "pick", path: ["income"] }, operands: [value] });
    await call("lend", { amount: "5.00 EUR" }, { handles: { note: income.value } });
    await post("reads", { value: income.value });
    await loans.agent.post("/v1/events", [
      { stream: "s", type: "t", data: { to: "greta.nunez@mail.example" } },
      { stream: "s", type: "t", data: "Its neighbour" },
    ]);
    await catchUp(services);
    const [address, neighbour] = ["text greta.nunez@mail.example", "text its neighbour"].map(
      createTokeniser(services.keys),
    );
    expect(await everyTable()).toContain(address);

    const { preview, body, vault } = await previewAndErase(subject("Greta Núñez"));
    expect(await everyTable()).not.toContain(address);
    expect(body.erased.reduce((sum, { items }) => sum + items, 0)).toBe(preview.erases);
    expect(preview.warnings.join()).toMatch(/retention period has not run out.*Still open: 1 run/);
    expect(vault).not.toMatch(/greta|n[uú][nñ]ez|is poor|2345|1234 a month/i);
    for (const kept of [
      "Somebody else earns well",
      "Note on somebody else",
      "A prompt from before",
      "Its neighbour",
      "A Signer",
    ]) {
      expect(vault).toContain(kept);
    }

    await catchUp(services);
    const tables = (await everyTable()).toLowerCase();
    expect(tables).toContain(neighbour);
    for (const form of [address, "greta", Buffer.from("Greta").toString("hex")]) expect(tables).not.toContain(form);
    expect((await previewErasure(services, CONSOLE, { target: subject("Greta Núñez") })).places).toEqual([]);
    await expect(post("reads", { value })).rejects.toThrow("erased");
    expect(await verifyLog(services)).toMatchObject({ ok: true });
    expect((await replayAll(services)).divergences).toBe(0);
  });

  test("takes a run that acted for the person whole, or only the matches if asked", async () => {
    await loans.lend({ person: "clerk@example.com", note: "The clerk's note" });
    const target = subject("Clerk@Example.com");
    expect((await previewErasure(services, CONSOLE, { target: { ...target, matchesOnly: true } })).erases).toBe(1);
    expect((await previewAndErase(target)).vault).not.toContain("The clerk's note");
  });

  test("erases a value with its copies, and a run with its children", async () => {
    const { run, post } = await loans.open({ title: "A title" });
    const { value } = await post("sources", { source: "user.prompt", content: "Pasted by mistake", read: false });
    const { run: child } = await post("children", { title: "A child's title" });
    await loans.agent.post(`/v1/runs/${child}/reads`, { value });
    const { vault } = await previewAndErase({ cause: "value", event: Number(value.slice(1)) });
    expect(vault).not.toContain("Pasted by mistake");
    expect(vault).toContain("A child's title");
    expect((await previewAndErase({ cause: "run", run })).vault).not.toMatch(/A title|A child's title/);
  });

  test("exports of a list only the person's own rows, wherever a copy of it lies", async () => {
    const { post } = await loans.open({ person: "reader@example.com" });
    const { value } = await post("sources", { source: "customers" });
    await post("operations", { compute: { operation: "concat" }, operands: [value, value] });
    const diff = diffBetween(new Map([["lists/customers.csv", CUSTOMERS]]), new Map([["lists/customers.csv", "x\n"]]));
    const refused = { system: "loans", rule: "no-evidence", by: "gate", detail: "It cites no event", diff } as const;
    await refuse(services, CONSOLE, refused).catch(() => undefined);

    const exported = async (identifier) => text((await exportFound(services, CONSOLE, subject(identifier))).lines);
    expect(await exported("Ida Listed")).toMatch(/value\.attested.*ida@.*\n.*value\.computed.*ida@.*\n.*refused.*ida@/);
    for (const identifier of ["Ida Listed", "reader@example.com"]) {
      expect(await exported(identifier)).not.toContain("otto@");
    }
  });

  test("keeps a list in force, says which line to remove, and takes it once it is replaced", async () => {
    const { post, call } = await loans.open();
    await post("sources", { source: "customers" });
    await call("lend", { amount: "5.00 EUR", note: "Written after reading the list" });
    const { lines } = await exportFound(services, CONSOLE, subject("Ida Listed"));
    expect(JSON.parse((await lines.next()).value).content).toEqual(["Ida Listed,ida@mail.example"]);

    const first = await previewAndErase(subject("Ida Listed"));
    expect(first.preview.warnings[0]).toMatch(/lists\/customers.csv, line 2 .* is kept\. Put a version without/);
    expect(first.body.kept).toMatchObject([{ why: "in-force", items: 1 }]);
    expect(first.vault).toContain("Written after reading the list");

    const files = new Map([
      [POLICY_PATH, LENDING],
      ["lists/customers.csv", "name,email\nOtto Other,otto@mail.example\n"],
    ]);
    await services.gate.record((recorder) => putTree(recorder, CONSOLE, "loans", files));
    expect((await previewAndErase(subject("Ida Listed"))).vault).not.toContain("Ida Listed");
  });

  test("erases a list in force only when told to, and the gate then fails closed", async () => {
    const { preview, vault } = await previewAndErase(subject("Otto Other"), { inForce: true });
    expect(preview.warnings[0]).toContain("the gate refuses whatever needs it");
    expect(vault).not.toContain("Otto");
    await expect((await loans.open()).post("sources", { source: "customers" })).rejects.toThrow("erased");
  });

  test.each([
    ["run", (run) => ({ run })],
    ["period", () => ({ system: "loans", from: "2020-01-01" })],
  ])("is stopped by a hold on a %s, and the receipt says so", async (_, scope) => {
    const run = await loans.lend({ document: "About Hedda Held" });
    const hold = await placeHold(services, CONSOLE, { ...scope(run), reason: "A lawsuit" });
    const held = await previewAndErase(subject("Hedda Held"));
    expect(held.vault).toContain("Hedda Held");
    expect(held.body).toMatchObject({ erased: [], kept: [{ why: "hold", by: hold.index }] });
    expect(toReceipt(held.event).kept[0]).toContain(`legal hold of event ${hold.index}`);
    await releaseHold(services, CONSOLE, hold.index, "Settled");
    expect((await previewAndErase(subject("Hedda Held"))).vault).not.toContain("Hedda Held");
  });

  test("erases nothing if a hold, or more content, came after the preview", async () => {
    const run = await loans.lend({ document: "About Rita Race" });
    const request = { target: subject("Rita Race") };
    const plan = await planErasure(services, CONSOLE, request);
    await loans.lend({ document: "More about Rita Race" });
    await expect(erase(services, CONSOLE, { ...request, previewed: plan.digest, reason: "Case 8" })).rejects.toThrow(
      "has changed",
    );

    const racing = [placeHold(services, CONSOLE, { system: "loans", reason: "Just in time" })];
    await Promise.resolve();
    await expect(carryOut(services, CONSOLE, plan, "Case 8")).rejects.toThrow("has changed");
    expect(await vaultText(deployment)).toContain("About Rita Race");
    await releaseHold(services, CONSOLE, (await racing[0]).index, `Done with ${run}`);
  });

  test("also takes a copy that a run stored between the search and the erasure", async () => {
    const { post } = await loans.open();
    const { value } = await post("sources", { source: "user.prompt", content: "About Lars Late", read: false });
    const plan = await planErasure(services, CONSOLE, { target: subject("Lars Late") });
    await post("reads", { value });
    await carryOut(services, CONSOLE, plan, "Case 9");
    expect(await vaultText(deployment)).not.toContain("Lars Late");
  });

  test("refuses a reason that names the person, and whoever lacks the role or the clearance", async () => {
    const target = subject("Rita Race");
    await expect(erase(services, CONSOLE, { target, previewed: "", reason: "Rita Race asked" })).rejects.toThrow(
      "must not hold",
    );
    for (const offer of [{ roles: ["auditor", "admin"] }, { roles: ["compliance"], systems: ["loans"] }]) {
      const person = await join(deployment, "Someone", offer);
      await expect(previewErasure(services, person, { target })).rejects.toThrow("compliance role on all systems");
    }
    const officer = await join(deployment, "An Officer", { roles: ["compliance"] });
    await expect(exportFound(services, officer, target)).rejects.toThrow("clearance for secret");
  });
});
