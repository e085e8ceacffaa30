import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { POSTGRES_BIN } from "../db/postgres.testing.ts";
import type { Ledger, Stage } from "./stage.ts";

const runProgram = (name: string, ...args: string[]) => execFileSync(join(POSTGRES_BIN ?? "", name), args);

/** Copies a ledger that no server holds into a folder. The data folder comes last, and so marks the copy as whole. */
export function keepLedger({ folder, url }: Ledger, into: string): void {
  rmSync(join(into, "data"), { recursive: true, force: true });
  mkdirSync(into, { recursive: true });
  runProgram("pg_dump", "--format=custom", "--compress=0", `--file=${join(into, "database")}`, url);
  cpSync(folder, join(into, "data"), { recursive: true });
}

/** Fills an empty ledger from what `keepLedger` wrote, which stays as it is. Says whether there was such a copy. */
export function restoreLedger({ folder, url }: Ledger, from: string): boolean {
  if (!existsSync(join(from, "data"))) return false;
  console.error(`Restoring ${from}`);
  runProgram("pg_restore", "--exit-on-error", "--no-owner", "--jobs=2", `--dbname=${url}`, join(from, "database"));
  cpSync(join(from, "data"), folder, { recursive: true });
  return true;
}

/** With `copy`, the ledger is taken from that folder, or is filled and then put there. */
export async function takeLedger(
  stage: Stage,
  copy: string | undefined,
  fill: (ledger: Ledger) => Promise<unknown>,
): Promise<Ledger> {
  const ledger = await stage.ledger();
  if (copy && restoreLedger(ledger, copy)) return ledger;
  await fill(ledger);
  if (copy) keepLedger(ledger, copy);
  return ledger;
}
