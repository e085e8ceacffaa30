import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withDatabase, withServices } from "../cli/data-folder.ts";
import { startPostgres } from "../db/postgres.testing.ts";
import { catchUp } from "../gate-worker/worker/catch-up.ts";
import { addRuns, HISTORY_MS, setUp } from "./explorer-ledger.ts";
import { comparePage, type Ledger, type Server, serve } from "./explorer-timing.ts";
import type { Benchmark } from "./figure.ts";

const SIZES = [100_000, 1_000_000];

/** Either ledger spans the same half year, so every filter selects ten times as many rows in the larger. */
function fill({ folder, url }: Ledger, size: number): Promise<void> {
  const start = Date.now() - HISTORY_MS;
  let now = start;
  return withDatabase(
    folder,
    (database) =>
      withServices({ folder, database, clock: () => now }, async (services) => {
        await setUp(services);
        for (let run = 0; services.log.head.size < size; run = await addRuns(services, run)) {
          now = start + Math.floor((HISTORY_MS * services.log.head.size) / size);
        }
        await catchUp(services);
      }),
    url,
  );
}

export const run: Benchmark = async (report, scale) => {
  const postgres = await startPostgres();
  const scratch = mkdtempSync(join(tmpdir(), "flowledger-bench-"));
  const servers: Server[] = [];
  try {
    for (const size of SIZES) {
      const ledger = { folder: mkdtempSync(join(scratch, "data-")), url: await postgres.createDatabase() };
      console.error(`Writing ${size * scale} events`);
      await fill(ledger, size * scale);
      servers.push(await serve(ledger));
    }
    const [small, large] = servers as [Server, Server];
    await small.timeFirstTotals();
    report({ name: "first totals after a start: s", value: (await large.timeFirstTotals()) / 1000 });
    for (const name of large.names) await comparePage(report, small, large, name);
  } finally {
    await Promise.all(servers.map(({ stop }) => stop()));
    await postgres.destroy();
    rmSync(scratch, { recursive: true, force: true });
  }
};
