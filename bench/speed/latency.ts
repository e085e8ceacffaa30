import { fork } from "node:child_process";
import { once } from "node:events";
import type { Connection } from "../connection.ts";
import type { Benchmark } from "../figure.ts";
import { type Ledger, Stage, workerCaughtUp } from "../stage.ts";
import { inTurns, millisecondsOf, quantile, turnsAt } from "../turns.ts";
import { CONTROLLED_PAYMENTS, makeCallKey, PAYMENTS_PER_RUN, Payer, servePayables } from "./payer.ts";

const RUNS_PER_TURN = 4;

/** The milliseconds that each payment of some runs takes, one after another. */
export async function timePayments(payer: Payer, runs: number): Promise<number[]> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    await payer.startRun();
    for (let n = 0; n < PAYMENTS_PER_RUN; n++) times.push(await millisecondsOf(() => payer.pay()));
  }
  return times;
}

async function bareRoute(stage: Stage, ledger: Ledger): Promise<() => Promise<number[]>> {
  const server = fork(new URL("bare-route.ts", import.meta.url), [ledger.url]);
  stage.afterwards(() => server.kill());
  const [port] = await once(server, "message");
  const [connection] = (await stage.connections(`http://localhost:${port}`, "none", 1)) as [Connection];
  const payment = { iban: "DE89370400440532013000", amount: "120.50 EUR", reference: "Invoice 7" };
  const body = JSON.stringify({ calls: [{ tool: "sepa_pay", arguments: payment }] });
  return async () => {
    const times: number[] = [];
    while (times.length < RUNS_PER_TURN * PAYMENTS_PER_RUN) {
      times.push(await millisecondsOf(() => connection.post("/", body, makeCallKey())));
    }
    return times;
  };
}

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const { ledger, key, url } = await servePayables(stage, CONTROLLED_PAYMENTS);
    const sql = stage.sql(ledger);
    const [connection] = (await stage.connections(url, key, 1)) as [Connection];
    const payer = new Payer(connection);

    const times = await inTurns(turnsAt(scale, 5, 10), {
      ours: () => timePayments(payer, RUNS_PER_TURN).finally(() => workerCaughtUp(sql)),
      bare: await bareRoute(stage, ledger),
    });
    const [ours, bare] = [times.ours.flat(), times.bare.flat()];
    for (const [name, share, atMost] of [
      ["median", 0.5, 3],
      ["p99", 0.99, 6],
    ] as const) {
      const [decision, insert] = [quantile(ours, share), quantile(bare, share)];
      report({ name: `lone decision, ${name}: ms`, value: decision });
      report({ name: `bare route, ${name}: ms`, value: insert });
      report({ name: `lone decision / bare route, ${name}`, value: decision / insert, atMost });
    }
  });
