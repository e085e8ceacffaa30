import { fork } from "node:child_process";
import { CONSOLE } from "../../flow/events/scalars.ts";
import type { Services } from "../../gate-worker/core/services.ts";
import { createKey } from "../../gate-worker/governance/keys.ts";
import type { Connection } from "../connection.ts";
import { type Visit, visitsTo } from "../explorer-pages.ts";
import type { Benchmark } from "../figure.ts";
import { fillHistory } from "../history.ts";
import { onLedger, Stage, workerCaughtUp } from "../stage.ts";
import { inTurns, quantile, turnsAt } from "../turns.ts";
import type { Done, Errands } from "./crowd.ts";
import { timePayments } from "./latency.ts";
import { Payer, setUpPayables } from "./payer.ts";

const EVENTS = 100_000;
const IDLE_RUNS = 40;

/** Exports end yesterday, so that the payments which are timed do not make them grow. */
async function errandsIn(services: Services) {
  const { secret } = await createKey(services, CONSOLE, { name: "Auditor", rights: ["audit"] });
  const pages = [...(await visitsTo(services, secret)).values()].map((visitIn) => visitIn(0));
  const cookie = new Headers(pages[0]?.request.headers).get("cookie") ?? "";
  const headers = { cookie, "content-type": "application/x-www-form-urlencoded" };
  const form = (path: string, fields: Record<string, string>): Visit => ({
    path,
    request: { method: "POST", headers, body: String(new URLSearchParams(fields)) },
  });
  const to = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
  await services.database.sql`vacuum analyze`;
  return {
    pages,
    csv: form("/export", { view: "calls", q: "-system:treasury", format: "csv" }),
    pack: form("/integrity/pack", { to }),
    report: ["--system", "payables", "--to", to],
  };
}

function startCrowd(stage: Stage): (errands: Errands) => Promise<Done> {
  const crowd = fork(new URL("crowd.ts", import.meta.url));
  stage.afterwards(() => crowd.kill());
  return (errands) =>
    new Promise((resolve, reject) => {
      crowd.once("message", (done: Done) => resolve(done)).once("exit", () => reject(new Error("The crowd failed.")));
      crowd.send(errands);
    });
}

/** A lone client's decisions, with nobody else there, and while pages, a CSV export, a pack and a report all run. */
export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const ledger = await stage.ledger();
    await fillHistory(ledger, EVENTS * scale);
    const [errands, key] = [await onLedger(ledger, errandsIn), await onLedger(ledger, setUpPayables)];
    const { url } = await stage.serve(ledger);
    const sql = stage.sql(ledger);
    const send = startCrowd(stage);
    await send({ ...errands, ledger, url, report: undefined });
    const [connection] = (await stage.connections(url, key, 1)) as [Connection];
    const payer = new Payer(connection);
    await timePayments(payer, IDLE_RUNS);

    const done: Done[] = [];
    const times = await inTurns(turnsAt(scale, 0, 3), {
      idle: () => workerCaughtUp(sql).then(() => timePayments(payer, IDLE_RUNS)),
      async crowded() {
        const crowded: number[] = [];
        let isCrowded = true;
        const pay = async () => {
          while (isCrowded) crowded.push(...(await timePayments(payer, 1)));
        };
        // Each turn goes on with the pages where the last one stopped.
        const next = done.reduce((sum, turn) => sum + turn.pages, 0) % errands.pages.length;
        const pages = [...errands.pages.slice(next), ...errands.pages.slice(0, next)];
        const crowding = send({ ...errands, pages, ledger, url }).finally(() => {
          isCrowded = false;
        });
        done.push((await Promise.all([crowding, pay()]))[0]);
        return crowded;
      },
    });

    const [idle, crowded] = [times.idle.flat(), times.crowded.flat()];
    for (const [name, share] of Object.entries({ median: 0.5, p99: 0.99, "p99.9": 0.999, slowest: 1 })) {
      report({ name: `decision when idle, ${name}: ms`, value: quantile(idle, share) });
      report({ name: `decision beside heavy work, ${name}: ms`, value: quantile(crowded, share) });
    }
    for (const kind of ["pages", "CSV exports", "packs", "reports"] as const) {
      report({ name: `${kind} meanwhile`, value: done.reduce((sum, turn) => sum + turn[kind], 0), atLeast: 1 });
    }
    const value = quantile(crowded, 0.99) / quantile(idle, 0.99);
    report({ name: "decision beside heavy work / idle, p99", value, atMost: 3 });
  });
