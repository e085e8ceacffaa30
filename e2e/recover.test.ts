import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DATABASES } from "../db/database.testing.ts";
import { POSTGRES_BIN } from "../db/postgres-programs.testing.ts";
import { testDeployment } from "../gate-worker/core/services.testing.ts";
import { checkpointIn } from "../ledger/saved-checkpoint.ts";
import { flowledger, startServer } from "./cli.testing.ts";

describe.each(DATABASES)("from a stale backup of the $name database", (kind) => {
  const elsewhere = mkdtempSync(join(tmpdir(), "flowledger-backup-"));
  const [mirror, backup] = [join(elsewhere, "mirror"), join(elsewhere, "backup")];
  let original;
  let place;
  let key;
  let last;
  let address;

  const run = (...args) => flowledger(place, args);
  const postgres = (program, ...args) => execFileSync(join(POSTGRES_BIN, program), args);

  /** The data folder keeps its checkpoint, unless it is put back `whole`. */
  async function restore({ whole = false } = {}) {
    if (original.url) {
      place = { ...place, url: await original.server.createDatabase() };
      postgres("pg_restore", "--dbname", place.url, `${backup}.dump`);
    }
    for (const part of whole ? ["checkpoint", "database"] : ["database"]) {
      if (original.url && part === "database") continue;
      rmSync(join(place.folder, part), { recursive: true });
      cpSync(join(backup, part), join(place.folder, part), { recursive: true });
    }
  }

  async function recover() {
    const preview = await run("recover");
    const [, code] = /--confirm (\w+) --reason/.exec(preview.stdout) ?? [];
    const done = await run("recover", "--confirm", code, "--reason", "The disk failed", "--json");
    expect([preview.status, done.status, done.stderr]).toEqual([0, 0, ""]);
    return { said: preview.stdout, ...JSON.parse(done.stdout) };
  }

  beforeAll(async () => {
    const deployment = await testDeployment(kind);
    await deployment.system("payables");
    key = (await deployment.client("report")).secret;
    await deployment.services.log.close();
    await deployment.place.database.close();
    original = place = deployment.place;
    cpSync(place.folder, backup, { recursive: true });
    if (place.url) postgres("pg_dump", "--format", "custom", "--file", `${backup}.dump`, place.url);
  });
  afterAll(async () => {
    await original.destroy();
    rmSync(elsewhere, { recursive: true });
  });

  test("a server keeps its mirror up while it runs, and whole when it stops", async () => {
    const server = await startServer(place, { args: ["--port", "0", "--mirror", mirror] });
    try {
      const events = Array.from({ length: 600 }, (_, data) => ({ stream: "s", type: "t", data }));
      const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
      await fetch(`${server.url}/v1/events`, { method: "POST", headers, body: JSON.stringify(events) });
      const metrics = async () => (await fetch(`${server.url}/metrics`)).text();
      await expect.poll(metrics, { timeout: 60_000, interval: 250 }).toContain("flowledger_mirror_lag_events 0");
      expect((await checkpointIn(mirror)).size).toBeGreaterThan(600);
      address = JSON.parse(readFileSync(join(place.folder, "console.json"), "utf8"));
      expect(await run("recover")).toMatchObject({ status: 1, stderr: expect.stringContaining("Stop it first") });
    } finally {
      await server.stop();
    }
    last = await checkpointIn(place.folder);
    expect(await checkpointIn(mirror)).toEqual(last);
  });

  test("the server names the command, which appends the tail again", async () => {
    await restore();
    expect(await run("serve", "--port", "0")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("flowledger recover"),
    });
    // As a server that was killed leaves it, where its process id is in use again.
    writeFileSync(join(place.folder, "console.json"), JSON.stringify({ ...address, pid: process.pid }));
    const done = await recover();
    rmSync(join(place.folder, "console.json"));
    expect(done.said).toContain("Keep the log's name");
    expect(done).toMatchObject({ successor: null, event: last.size, stopped: [{ system: "payables" }] });
    const verified = await run("verify", "--trust", join(mirror, "log.vkey"), "--since", join(backup, "checkpoint"));
    expect(verified).toMatchObject({ status: 0, stdout: expect.stringContaining("content was lost in recovery") });
  });

  test("a data folder that was put back too is stopped by the mirror, and goes on as a successor", async () => {
    const predecessor = readFileSync(join(mirror, "checkpoint"), "utf8");
    await restore({ whole: true });
    expect((await run("invite", "--role", "admin")).stderr).toContain("flowledger recover");
    const { successor, said } = await recover();
    expect(said).toContain("The data folder is older than the mirror");
    expect((await checkpointIn(place.folder)).origin).toBe(successor.origin);
    expect(readFileSync(join(mirror, "checkpoint"), "utf8")).toBe(predecessor);
    expect(await run("verify")).toMatchObject({ status: 0, stdout: expect.stringContaining("may have lost events") });

    const server = await startServer(place);
    try {
      const resume = () => run("system", "mode", "enforce", "--reason", "Checked");
      expect((await resume()).stderr).toContain("flowledger recover review");
      expect((await run("recover", "review", "--note", "Keys and grants checked")).status).toBe(0);
      expect((await resume()).status).toBe(0);
    } finally {
      await server.stop();
    }
  });
});
