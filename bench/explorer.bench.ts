import { join } from "node:path";
import { timeChecks } from "./explorer-checks.ts";
import { FIRST_READINGS } from "./explorer-pages.ts";
import { serve } from "./explorer-server.ts";
import { comparePages } from "./explorer-timing.ts";
import type { Benchmark } from "./figure.ts";
import { fillHistory } from "./history.ts";
import { takeLedger } from "./kept-ledger.ts";
import { Stage } from "./stage.ts";
import { millisecondsOf } from "./turns.ts";

const [SMALL_EVENTS, LARGE_EVENTS] = [100_000, 1_000_000];
/** With few, a p95 is decided by which two or three requests met a collection of garbage. */
const ROUNDS = 100;

/** `build` only writes the ledgers, for a later run on a quiet machine. */
export const PARTS = ["build"];

const prepareLedger = (stage: Stage, events: number, kept: string | undefined) =>
  takeLedger(stage, kept && join(kept, String(events)), (ledger) => fillHistory(ledger, events));

export const run: Benchmark = (report, scale, only, kept) =>
  Stage.with(async (stage) => {
    if (only && !kept) throw new Error("Name the folder for the ledgers with --keep.");
    const smaller = await prepareLedger(stage, Math.round(SMALL_EVENTS * scale), kept);
    const larger = await prepareLedger(stage, Math.round(LARGE_EVENTS * scale), kept);
    if (only === "build") return;

    const [small, large] = [await serve(stage, smaller), await serve(stage, larger)];
    await small.addUp();
    report({ name: "first totals after a start: s", value: (await millisecondsOf(large.addUp)) / 1000 });
    for (const name of FIRST_READINGS)
      report({ name: `${name}, first after a start: s`, value: (await large.time(name, 0)) / 1000 });

    const rounds = Math.ceil(ROUNDS * Math.min(1, scale));
    console.error(`Asking for ${large.names.length} pages, ${rounds} times each`);
    for (const figure of await comparePages(small, large, rounds)) report(figure);
    for (const figure of await timeChecks(large)) report(figure);
  });
