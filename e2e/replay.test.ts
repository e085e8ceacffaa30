import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { withDatabase, withServices } from "../cli/data-folder.ts";
import { EMBEDDED, POSTGRES, withoutPostgres } from "../db/database.testing.ts";
import { replayStatus } from "../gate-worker/worker/status.ts";
import { flowledger, startServer } from "./cli.testing.ts";
import { SHARED, withoutShared } from "./shared.testing.ts";

const opened = ({ folder, url = "" }, work) =>
  withDatabase(folder, (database) => withServices({ folder, database }, work), url);

describe.skipIf(withoutShared)("the recorded runs, replayed", () => {
  let place;
  beforeAll(async () => {
    place = await EMBEDDED.place();
    await flowledger(place, ["import", join(SHARED, "agentdojo/runs"), "--policy", "agentdojo"]);
  }, 180_000);
  afterAll(() => place.destroy());

  test("diverge nowhere, and reach the same digest when the projections are dropped and rebuilt", async () => {
    const { status, stdout } = await flowledger(place, ["replay", "--rebuild", "--json"]);
    const replayed = JSON.parse(stdout);
    expect([status, replayed]).toEqual([
      0,
      { events: expect.any(Number), divergences: 0, stateDigest: expect.stringMatching(/^[\da-f]{64}$/) },
    ]);
    expect(replayed.events).toBeGreaterThan(9000);
    // The digest that the rebuild stored, and a head that the command has not moved.
    expect(await opened(place, replayStatus)).toMatchObject({ ...replayed, head: replayed.events });
  }, 180_000);
});

test.skipIf(withoutPostgres)(
  "the worker runs alone against Postgres, and it and replay report a forged event",
  async () => {
    const place = await POSTGRES.place();
    await flowledger(place, ["system", "create", "payables", "--policy", "payments"]);
    const worker = await startServer(place, { command: "worker", args: [], ready: /Following/ });
    try {
      await opened(place, async ({ gate, log }) => {
        const body = { system: "payables", mode: "observe" };
        await gate.write(
          (transaction) => transaction.append({ stream: "governance", type: "system.created", actor: "console", body }),
          {},
        );
        const newest = async () => (await log.leaves([(await log.refresh()).size - 1]))[0].entry.body;
        await expect.poll(newest, { timeout: 30_000 }).toMatchObject({ rule: "replay-divergence" });
      });
      const { status, stdout, stderr } = await flowledger(place, ["replay", "--json"]);
      expect([status, JSON.parse(stdout).divergences]).toEqual([1, 1]);
      expect(stderr).toMatch(/Event 3: The rules refuse it/);
    } finally {
      expect(await worker.stop()).toBe(0);
      await place.destroy();
    }
  },
);

test("the worker alone refuses the embedded database", async () => {
  const { status, stderr } = await flowledger(undefined, ["worker"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("set DATABASE_URL")]);
});
