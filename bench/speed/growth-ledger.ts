import { bringIn } from "../../cli/demo/cast.ts";
import { asRole } from "../../db/postgres.testing.ts";
import { startServer } from "../../e2e/cli.testing.ts";
import { signedIn } from "../explorer-pages.ts";
import { AUDITOR } from "../history.ts";
import { addPayingRuns, payInOneWrite } from "../paying-runs.ts";
import { type Ledger, onLedger, type Stage, workerCaughtUp } from "../stage.ts";
import { setUpPayables } from "./payer.ts";

export interface Grown extends Ledger {
  readonly events: number;
  readonly key: string;
  /** How an auditor's browser asks for a page. */
  readonly auditor: RequestInit;
}

/** The real gate decides the runs in this process, and `flowledger worker` follows in another. */
export async function grow(stage: Stage, runs: number): Promise<Grown> {
  const ledger = await stage.ledger();
  const grown = await onLedger(ledger, async (services) => {
    const key = await setUpPayables(services);
    await bringIn(services, AUDITOR, { roles: ["auditor"] });
    const worker = await startServer(ledger, { command: "worker", args: [], ready: /Following/ });
    try {
      await addPayingRuns(services, runs, payInOneWrite);
      await workerCaughtUp(services.database.sql);
    } finally {
      await worker.stop();
    }
    return { ...ledger, key, events: services.log.head.size, auditor: await signedIn(services, AUDITOR) };
  });
  // Or Postgres would do both in the middle of a measurement.
  const sql = stage.sql(ledger);
  await sql`vacuum analyze`;
  await stage.sql({ ...ledger, url: asRole(ledger.url, "postgres") })`checkpoint`;
  return grown;
}
