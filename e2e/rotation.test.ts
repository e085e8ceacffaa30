import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { withDatabase, withServices } from "../cli/data-folder.ts";
import { DATABASES, POSTGRES, withoutPostgres } from "../db/database.testing.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { downloadReport } from "../gate-worker/compliance/reports/orders.ts";
import { createApp } from "../gate-worker/core/api/app.ts";
import { FEATURES } from "../gate-worker/server/features.ts";
import { replayAll } from "../gate-worker/worker/full-replay.ts";
import { moveToServer } from "../ledger/move.ts";
import { verifyLog } from "../ledger/verify.ts";
import { flowledger } from "./cli.testing.ts";
import { contentOf, stored } from "./format-1/read.ts";

const KILLED = fileURLToPath(new URL("killed-rotation.testing.ts", import.meta.url));
const expected = JSON.parse(readFileSync(stored("expected.json"), "utf8"));

const opened = ({ folder, url = "" }, work) =>
  withDatabase(folder, (database) => withServices({ folder, database }, work), url);

const secretsNamed = async ({ database }, table) =>
  (await database.sql`select distinct secret from ${database.sql(table)} order by 1`).map(({ secret }) => secret);

test.each(DATABASES)("a rotation of the format-1 ledger is killed halfway and run again, on $name", async (kind) => {
  const place = await kind.create();
  onTestFinished(place.destroy);
  await place.database.sql.unsafe("drop schema public cascade; create schema public");
  await place.database.sql.unsafe(readFileSync(stored("database.sql"), "utf8"));
  await place.database.close();
  cpSync(stored("data"), place.folder, { recursive: true });
  const { sent, reply } = expected.repeatable;
  const report = async (services, request) =>
    (await createApp(services, FEATURES).request("/v1/events", request)).json();

  const before = await opened(place, async (services) => {
    // Enough for several pages.
    const app = createApp(services, FEATURES);
    for (let round = 0; round < 8; round += 1) {
      const more = Array.from({ length: 100 }, (_, n) => ({ ...sent.headers, "idempotency-key": `${round} ${n}` }));
      await Promise.all(more.map((headers) => app.request("/v1/events", { ...sent, headers })));
    }
    return { size: services.log.head.size, content: await contentOf(services, services.log.head.size) };
  });
  expect(before.content.length).toBe(expected.content.values + 800);

  async function expectWhole(services) {
    expect(await contentOf(services, before.size)).toEqual(before.content);
    expect(await verifyLog(services)).toMatchObject({ ok: true });
    expect(await report(services, sent)).toEqual(reply);
    expect(services.pseudonyms.person(expected.person.email)).toBe(expected.person.id);
  }

  const killed = spawn(process.execPath, ["--import", "tsx", KILLED, place.folder, place.url ?? ""], {
    stdio: "inherit",
  });
  expect(await once(killed, "exit")).toEqual([null, "SIGKILL"]);
  await opened(place, async (services) => {
    expect(await secretsNamed(services, "vault")).toEqual([1, 2]);
    await expectWhole(services);
  });

  expect(await flowledger(place, ["keyset", "rotate"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Going on with the rotation to .*secret-2/),
  });
  expect(await flowledger(place, ["keyset", "destroy", "--confirm"])).toMatchObject({ status: 0, stderr: "" });
  expect(readdirSync(join(place.folder, "keys")).filter((name) => name.startsWith("secret"))).toEqual(["secret-2"]);

  const head = await opened(place, async (services) => {
    for (const table of ["vault", "idempotency_keys", "seals"])
      expect(await secretsNamed(services, table)).toEqual([2]);
    await expectWhole(services);
    expect(await replayAll(services)).toMatchObject({ divergences: 0 });
    // The download checks the report against its digest in the log.
    await writeFile(
      join(place.folder, "report.zip"),
      (await downloadReport(services, CONSOLE, expected.report)).chunks,
    );
    return services.log.head;
  });

  if (place.url || withoutPostgres) return;
  const target = await POSTGRES.place();
  onTestFinished(target.destroy);
  expect(await moveToServer({ folder: place.folder, url: target.url, onProgress() {} })).toEqual(head);
  await opened({ folder: place.folder, url: target.url }, expectWhole);
});
