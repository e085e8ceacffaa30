import { timeChecks } from "./explorer-checks.ts";
import { type Server, serve } from "./explorer-server.ts";
import { comparePages } from "./explorer-timing.ts";
import type { Benchmark } from "./figure.ts";
import { fillHistory } from "./history.ts";
import { Stage } from "./stage.ts";
import { millisecondsOf } from "./turns.ts";

const [SMALL_EVENTS, LARGE_EVENTS] = [100_000, 1_000_000];
/** With few, a p95 is decided by which two or three requests met a collection of garbage. */
const ROUNDS = 100;

async function serverOf(stage: Stage, events: number): Promise<Server> {
  const ledger = await stage.ledger();
  await fillHistory(ledger, events);
  return serve(stage, ledger);
}

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const [small, large] = [await serverOf(stage, SMALL_EVENTS * scale), await serverOf(stage, LARGE_EVENTS * scale)];
    await small.addUp();
    report({ name: "first totals after a start: s", value: (await millisecondsOf(large.addUp)) / 1000 });

    const rounds = Math.ceil(ROUNDS * Math.min(1, scale));
    console.error(`Asking for ${large.names.length} pages, ${rounds} times each`);
    for (const figure of await comparePages(small, large, rounds)) report(figure);
    for (const figure of await timeChecks(large)) report(figure);
  });
