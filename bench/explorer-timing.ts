import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { withDatabase, withServices } from "../cli/data-folder.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { createKey } from "../gate-worker/governance/keys.ts";
import { type Visit, visitsTo } from "./explorer-pages.ts";
import type { Figure } from "./figure.ts";
import type { Ledger } from "./history.ts";

const BIN = fileURLToPath(new URL("../cli/flowledger.js", import.meta.url));
const WARM_UPS = 3;
const ROUNDS = 20;
const TARGET_MS = 300;
const TARGET_RATIO = 2;

/** The built `flowledger serve`, in a process of its own. */
export async function serve({ folder, url }: Ledger) {
  const { visits, key } = await withDatabase(
    folder,
    (database) =>
      withServices({ folder, database }, async (services) => {
        const { secret: key } = await createKey(services, CONSOLE, { name: "Benchmark", rights: ["audit"] });
        return { key, visits: await visitsTo(services, key) };
      }),
    url,
  );
  const env = { ...process.env, DATABASE_URL: url, FLOWLEDGER_LOG: "error" };
  const child = spawn(process.execPath, [BIN, "serve", "--port", "0", "--data", folder], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  let origin: string | undefined;
  for await (const line of createInterface(child.stdout)) {
    origin = /listening on (\S+)/.exec(line)?.[1];
    if (origin) break;
  }

  /** Milliseconds until the last byte of the page. */
  async function time(name: string): Promise<number> {
    const { path, request } = visits.get(name) as Visit;
    const start = performance.now();
    const response = await fetch(origin + path, { ...request, redirect: "error" });
    const html = await response.text();
    const elapsed = performance.now() - start;
    // A refusal is a page too, and a quick one.
    if (!response.ok || /\\"refusal\\":\\"/.test(html))
      throw new Error(`${path} was not answered (${response.status}).`);
    return elapsed;
  }

  /** Milliseconds until a server that has just started has read every amount from the vault. */
  async function timeFirstTotals(): Promise<number> {
    const start = performance.now();
    const totals = async () =>
      (await fetch(`${origin}/v1/audit/totals`, { headers: { authorization: `Bearer ${key}` } })).json();
    while ((await totals()).pending > 0) await setTimeout(100);
    return performance.now() - start;
  }

  return { names: [...visits.keys()], time, timeFirstTotals, stop: () => child.kill() && exited };
}

export type Server = Awaited<ReturnType<typeof serve>>;

const p95 = (times: number[]): number => times.sort((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1] ?? Number.NaN;

/** Asks the two servers by turns, so that whatever else the machine does slows both alike. */
export async function comparePage(
  report: (figure: Figure) => void,
  small: Server,
  large: Server,
  name: string,
): Promise<void> {
  const [smaller, larger]: [number[], number[]] = [[], []];
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    smaller.push(await small.time(name));
    larger.push(await large.time(name));
  }
  const [smallMs, largeMs] = [p95(smaller.slice(WARM_UPS)), p95(larger.slice(WARM_UPS))];
  report({ name: `${name}: p95 ms`, value: largeMs, atMost: TARGET_MS });
  report({ name: `${name}: p95 over that of a tenth the size`, value: largeMs / smallMs, atMost: TARGET_RATIO });
}
