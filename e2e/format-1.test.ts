import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { verifyEvidence } from "../cli/evidence/verify-evidence.ts";
import { writeWhole } from "../cli/evidence/write-whole.ts";
import { DATABASES, withoutPostgres } from "../db/database.testing.ts";
import { startPostgres } from "../db/postgres.testing.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { newestRules } from "../flow/rules.ts";
import { preparePack } from "../gate-worker/compliance/packs/export-pack.ts";
import { downloadReport } from "../gate-worker/compliance/reports/orders.ts";
import { createApp } from "../gate-worker/core/api/app.ts";
import { openServices } from "../gate-worker/core/open-services.ts";
import { openAnchorer } from "../gate-worker/integrity/anchoring/open-anchorer.ts";
import { FEATURES } from "../gate-worker/server/features.ts";
import { catchUp } from "../gate-worker/worker/catch-up.ts";
import { checkTables } from "../gate-worker/worker/checks/check-tables.ts";
import { replayAll } from "../gate-worker/worker/full-replay.ts";
import { replayStatus } from "../gate-worker/worker/status.ts";
import { moveToServer } from "../ledger/move.ts";
import { verifyLog } from "../ledger/verify.ts";
import { contentOf, digestOf, eventsOf, stored } from "./format-1/read.ts";
import { restore } from "./format-1/restore.ts";

// Every version must pass this with `format-1/stored/` as it is. If it fails, change the code.

const expected = JSON.parse(readFileSync(stored("expected.json"), "utf8"));

async function verdictOn(path) {
  let printed;
  const terminal = { print: (line) => (printed = line), note() {}, progress() {} };
  await verifyEvidence(path, { trust: stored("trust.txt"), json: true }, terminal);
  return JSON.parse(printed);
}

const VERIFIED = { ok: true, flaws: [] };

test.each(["pack.zip", "call.tlog-proof"])(
  "the stored %s verifies offline, long after its certificates have expired",
  async (name) => {
    vi.setSystemTime("2070-01-01");
    onTestFinished(() => void vi.useRealTimers());
    expect(await verdictOn(stored(name))).toMatchObject(VERIFIED);
  },
);

describe.each(DATABASES)("the stored ledger, restored on $name", ({ name, create }) => {
  let place;
  let services;
  const clock = () => Date.parse(expected.time) + 60_000;
  const open = () => openServices({ ...place, publicUrl: "http://localhost:4400", clock });
  beforeAll(async () => {
    place = await create();
    await restore(place);
    services = await open();
  });
  afterAll(async () => {
    await services?.log.close();
    await place.destroy();
  });

  test("verifies, and replays to the recorded state", async () => {
    const { size, root, stateDigest } = expected;
    expect(await verifyLog(services)).toMatchObject({ ok: true, size: size + 1 });
    expect(await services.log.rootAt(size)).toBe(root);
    expect(await replayAll(services)).toMatchObject({
      events: size + 1,
      divergences: 0,
      otherExaminer: 0,
      stateDigest,
    });
  });

  test("adopts the newest rules at its first start, and at no later one", async () => {
    await services.log.close();
    services = await open();
    expect((await eventsOf(services)).slice(expected.size)).toMatchObject([
      { type: "rules.adopted", actor: CONSOLE, body: { from: 1, version: newestRules().version } },
    ]);
  });

  test("gives the same content, and knows the same people", async () => {
    const content = await contentOf(services, expected.size);
    expect({ values: content.length, digest: digestOf(content.join("\n")) }).toEqual(expected.content);
    expect(content.join()).toContain("Nordwind Papier");
    expect(content.join()).not.toContain("erased.person@");
    expect(services.pseudonyms.person(expected.person.email)).toBe(expected.person.id);
  });

  test("goes on: a request is repeated, and a signed call is resumed, once", async () => {
    const app = createApp(services, FEATURES);
    const { sent, reply } = expected.repeatable;
    expect(await (await app.request("/v1/events", sent)).json()).toEqual(reply);
    expect(services.log.head.size).toBe(expected.size + 1);

    const headers = { authorization: `Bearer ${expected.key}`, "content-type": "application/json" };
    const resume = async () =>
      (
        await app.request(`/v1/requests/${expected.approved.request}/resume`, { method: "POST", headers, body: "{}" })
      ).json();
    expect(await resume()).toMatchObject({ verdict: "allow", arguments: { iban: expected.approved.iban } });
    expect((await resume()).verdict).not.toBe("allow");

    await catchUp(services);
    expect(await verifyLog(services)).toMatchObject({ ok: true });
    const { events, divergences } = await replayStatus(services);
    expect([events > expected.size + 1, divergences]).toEqual([true, 0]);
    expect(await checkTables(services, 0)).toMatchObject({ state: "sound" });
  });

  test("gives each of its idempotency keys 30 days from the upgrade", async () => {
    const rows = await place.database
      .sql`select distinct dated, expires::float8 from idempotency_keys where dated is null`;
    expect(rows.map(({ expires }) => Math.round((expires - Date.now()) / 86_400_000))).toEqual([30]);
  });

  test("gives its stored report and a new pack, which verify offline", async () => {
    const [report, pack] = [join(place.folder, "report.zip"), join(place.folder, "pack.zip")];
    await writeFile(report, (await downloadReport(services, CONSOLE, expected.report)).chunks);
    expect(await verdictOn(report)).toMatchObject(VERIFIED);
    // `anchored` asks no anchor: those of this log are long gone.
    const request = { from: null, until: null, content: true, anchored: true };
    const prepared = await preparePack(services, await openAnchorer(services), CONSOLE, request);
    await writeWhole(pack, (sink) => prepared.write(sink));
    expect(await verdictOn(pack)).toMatchObject(VERIFIED);
  });

  if (name === "embedded" && !withoutPostgres) {
    test("moves to Postgres with the same root", async () => {
      await services.log.close();
      await place.database.close();
      const server = await startPostgres();
      onTestFinished(server.destroy);
      const moved = await moveToServer({ folder: place.folder, url: await server.createDatabase(), onProgress() {} });
      expect(moved).toEqual(services.log.head);
    });
  }
});
