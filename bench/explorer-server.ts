import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { withDatabase, withServices } from "../cli/data-folder.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { createKey } from "../gate-worker/governance/keys.ts";
import type { Services } from "../gate-worker/services.ts";
import { type Visit, visitsTo } from "./explorer-pages.ts";
import { type Ledger, LISTED } from "./history.ts";

const BIN = fileURLToPath(new URL("../cli/flowledger.js", import.meta.url));

/** A refusal is a page too, and a quick one. So is a page that covers only a part of the ledger. */
const NO_ANSWER = /(?:role="alert"|is not complete yet|totals are not ready).{0,900}/;

async function prepare(services: Services) {
  const rights = ["audit", "gate:payables", "attest:user.prompt"];
  const { secret: key } = await createKey(services, CONSOLE, { name: "Benchmark", rights });
  // A ledger that took half a year to grow has been vacuumed. Left alone, Postgres would do it during the timing.
  await services.database.sql`vacuum analyze`;
  return { key, visits: await visitsTo(services, key) };
}

/** The built `flowledger serve`, in a process of its own. */
export async function serve({ folder, url }: Ledger) {
  const { visits, key } = await withDatabase(folder, (database) => withServices({ folder, database }, prepare), url);
  const child = spawn(process.execPath, [BIN, "serve", "--port", "0", "--data", folder], {
    env: { ...process.env, DATABASE_URL: url, FLOWLEDGER_LOG: "error" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  let origin: string | undefined;
  for await (const line of createInterface(child.stdout)) {
    origin = /listening on (\S+)/.exec(line)?.[1];
    if (origin) break;
  }
  if (!origin) throw new Error("The server did not start.");

  async function ask(path: string, body?: object) {
    const sent = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`${origin}/v1${path}`, { ...sent, headers: { authorization: `Bearer ${key}` } });
    if (!response.ok) throw new Error(`${path} was not answered: ${await response.text()}`);
    return response.json();
  }

  /** Until the worker has covered all that was written. */
  async function settle(): Promise<void> {
    for (;;) {
      const { coverage } = await ask("/audit/views/findings?limit=1");
      if (coverage.size === coverage.head) return;
      await setTimeout(50);
    }
  }

  /** One more run, so that no page is asked twice of the same ledger. */
  async function grow(): Promise<void> {
    const path = `/runs/${(await ask("/runs", { system: "payables", person: "clerk-7@example.com" })).run}`;
    await ask(`${path}/sources`, { source: "user.prompt", content: "Pay the invoice." });
    const payment = { iban: LISTED, amount: "12.50 EUR", reference: "Invoice" };
    for (const [tool, passed] of Object.entries({ read_invoice: { path: "new.pdf" }, sepa_pay: payment })) {
      const { decisions } = await ask(`${path}/calls`, { calls: [{ tool, arguments: passed }] });
      await ask(`${path}/calls/${decisions[0].call}/outcome`, { result: "Done" });
    }
    await ask(`${path}/close`, {});
    await settle();
  }

  /** Milliseconds until the last byte of the page. */
  async function time(name: string, round: number): Promise<number> {
    const { path, request } = (visits.get(name) as (round: number) => Visit)(round);
    const start = performance.now();
    const response = await fetch(origin + path, { ...request, redirect: "error" });
    const text = await response.text();
    const elapsed = performance.now() - start;
    const [excuse] = NO_ANSWER.exec(text) ?? [];
    if (!response.ok || excuse) throw new Error(`${path} was not answered: ${excuse ?? response.status}`);
    if (request.method === "POST") await settle();
    return elapsed;
  }

  /** Until a server that has just started has read every amount from the vault. */
  async function addUp(): Promise<void> {
    while ((await ask("/audit/totals")).pending > 0) await setTimeout(250);
  }

  return { names: [...visits.keys()], time, grow, settle, addUp, stop: () => child.kill() && exited };
}

export type Server = Awaited<ReturnType<typeof serve>>;
