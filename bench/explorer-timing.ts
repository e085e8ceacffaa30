import { diceOf } from "../e2e/faults/dice.ts";
import type { Server } from "./explorer-server.ts";
import type { Figure } from "./figure.ts";
import { collectGarbage } from "./garbage.ts";
import { median, quantile } from "./turns.ts";

const WARM_UPS = 3;
const TARGET_MS = 300;
const TARGET_RATIO = 2;

const p95 = (times: readonly number[]): number => quantile(times, 0.95);

/**
 * A round asks for every page once, of both servers by turns, so whatever else the machine does slows both alike.
 * Each round has another order, or a collection of garbage that comes once a round would always meet the same page.
 */
export async function comparePages(small: Server, large: Server, rounds: number): Promise<Figure[]> {
  const pages = large.names.map((name) => ({ name, smaller: [] as number[], larger: [] as number[] }));
  const dice = diceOf("explorer");
  for (let round = 0; round < WARM_UPS + rounds; round++) {
    const servers = round % 2 === 0 ? [small, large] : [large, small];
    for (const server of servers) await server.grow();
    collectGarbage();
    for (const { name, smaller, larger } of dice.shuffled(pages)) {
      for (const server of servers) {
        const elapsed = await server.time(name, round);
        if (round >= WARM_UPS) (server === small ? smaller : larger).push(elapsed);
      }
    }
  }
  return pages.flatMap(({ name, smaller, larger }) => [
    { name: `${name}: p95 ms`, value: p95(larger), atMost: TARGET_MS },
    { name: `${name}: p95 over that of a tenth the size`, value: p95(larger) / p95(smaller), atMost: TARGET_RATIO },
    { name: `${name}: median over that of a tenth the size`, value: median(larger) / median(smaller) },
  ]);
}
