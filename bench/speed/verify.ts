import { hash } from "node:crypto";
import { join } from "node:path";
import type { Sql } from "postgres";
import { flowledger } from "../../e2e/cli.testing.ts";
import type { Benchmark } from "../figure.ts";
import { addPayingRuns, payStepByStep } from "../paying-runs.ts";
import { type Ledger, onLedger, Stage } from "../stage.ts";
import { inTurns, median, millisecondsOf, turnsAt } from "../turns.ts";
import { setUpPayables } from "./payer.ts";

const RUNS = 10_000;
const PAGE_LEAVES = 1024;

/** The least that any verifier does. Gives how many leaves there are. */
async function readParseAndHash(sql: Sql): Promise<number> {
  for (let next = 0; ; ) {
    const rows = await sql<{ leaf: string }[]>`
      select leaf from events where index >= ${next} order by index limit ${PAGE_LEAVES}`;
    if (rows.length === 0) return next;
    for (const { leaf } of rows) {
      next = JSON.parse(leaf).index + 1;
      hash("sha256", `\0${leaf}`, "hex");
    }
  }
}

/** The built command, in a new process. */
async function command(ledger: Ledger, ...args: string[]): Promise<void> {
  const { status, stdout, stderr } = await flowledger(ledger, args);
  if (status !== 0) throw new Error(`${args[0]} failed: ${stdout}${stderr}`);
}

/** A ledger of so many runs and its pack, with a way to time each command on them. */
async function commandsOn(stage: Stage, runs: number) {
  const ledger = await stage.ledger();
  await onLedger(ledger, async (services) => {
    await setUpPayables(services);
    await addPayingRuns(services, runs, payStepByStep);
  });
  const pack = join(ledger.folder, "pack.zip");
  await command(ledger, "export", "pack", "--out", pack);
  const args = { pack: ["verify", pack], live: ["verify"], replay: ["replay"] };
  return { ledger, time: (name: keyof typeof args) => millisecondsOf(() => command(ledger, ...args[name])) };
}

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const [empty, full] = [await commandsOn(stage, 0), await commandsOn(stage, Math.ceil(RUNS * scale))];
    // The baseline starts no process, so what a command takes on a ledger without runs is left out.
    const timeOf = async (name: Parameters<typeof full.time>[0]) => (await full.time(name)) - (await empty.time(name));
    const sql = stage.sql(full.ledger);
    const events = await readParseAndHash(sql);

    const times = await inTurns(turnsAt(scale, 0, 3), {
      baseline: () => millisecondsOf(() => readParseAndHash(sql)),
      pack: () => timeOf("pack"),
    });
    const [baseline, pack] = [median(times.baseline), median(times.pack)];
    report({ name: "leaves read, parsed and hashed a second", value: (events * 1000) / baseline });
    report({ name: "events of a pack verified and replayed a second", value: (events * 1000) / pack });
    report({ name: "verify with replay / reading, parsing and hashing", value: baseline / pack });
    const [live, replay] = [await timeOf("live"), await timeOf("replay")];
    report({ name: "verify of the database and its vault / the same", value: baseline / live });
    report({ name: "that, and then replay with all content / the same", value: baseline / (live + replay) });
  });
