import type { Server } from "./explorer-server.ts";
import type { Figure } from "./figure.ts";
import { quantile } from "./speed/turns.ts";

const WARM_UPS = 3;
const TARGET_MS = 300;
const TARGET_RATIO = 2;

const p95 = (times: readonly number[]): number => quantile(times, 0.95);

/**
 * A round asks for every page once, of both servers by turns. So whatever else the machine does slows both alike, and
 * touches one time of many pages and not many times of one.
 */
export async function comparePages(small: Server, large: Server, rounds: number): Promise<Figure[]> {
  const pages = large.names.map((name) => ({ name, smaller: [] as number[], larger: [] as number[] }));
  for (let round = 0; round < WARM_UPS + rounds; round++) {
    const servers = round % 2 === 0 ? [small, large] : [large, small];
    for (const server of servers) await server.grow();
    for (const { name, smaller, larger } of pages) {
      for (const server of servers) (server === small ? smaller : larger).push(await server.time(name, round));
    }
  }
  return pages.flatMap(({ name, smaller, larger }) => {
    const [smallMs, largeMs] = [p95(smaller.slice(WARM_UPS)), p95(larger.slice(WARM_UPS))];
    return [
      { name: `${name}: p95 ms`, value: largeMs, atMost: TARGET_MS },
      { name: `${name}: p95 over that of a tenth the size`, value: largeMs / smallMs, atMost: TARGET_RATIO },
    ];
  });
}
