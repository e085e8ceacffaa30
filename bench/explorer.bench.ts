import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startPostgres } from "../db/postgres.testing.ts";
import { type Server, serve } from "./explorer-server.ts";
import { comparePages } from "./explorer-timing.ts";
import type { Benchmark } from "./figure.ts";
import { fillHistory } from "./history.ts";

const SIZES = [100_000, 1_000_000];
/** However small the scale, a ledger must have one of everything that a page shows. */
const FEWEST_EVENTS = 6000;
/** With few, a p95 is decided by which two or three requests met a collection of garbage. */
const ROUNDS = 80;

export const run: Benchmark = async (report, scale) => {
  const postgres = await startPostgres();
  const scratch = mkdtempSync(join(tmpdir(), "flowledger-bench-"));
  const servers: Server[] = [];
  try {
    for (const size of SIZES) {
      const ledger = { folder: mkdtempSync(join(scratch, "data-")), url: await postgres.createDatabase() };
      const events = Math.max(FEWEST_EVENTS, size * scale);
      console.error(`Writing ${events} events`);
      await fillHistory(ledger, events);
      servers.push(await serve(ledger));
    }
    const [small, large] = servers as [Server, Server];
    await small.addUp();
    const start = performance.now();
    await large.addUp();
    report({ name: "first totals after a start: s", value: (performance.now() - start) / 1000 });

    const rounds = Math.ceil(ROUNDS * Math.min(1, scale));
    console.error(`Asking for ${large.names.length} pages, ${rounds} times each`);
    for (const figure of await comparePages(small, large, rounds)) report(figure);
  } finally {
    await Promise.all(servers.map(({ stop }) => stop()));
    await postgres.destroy();
    rmSync(scratch, { recursive: true, force: true });
  }
};
