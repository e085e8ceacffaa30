import type { Benchmark } from "../figure.ts";
import { type Rates, ratesOf, Stage } from "../stage.ts";
import { inTurns, median, rateOf, turnsAt } from "../turns.ts";
import { CHAIN_CLIENTS, hashChain, newestLeaf } from "./baselines.ts";
import { CONTROLLED_PAYMENTS, PAYMENTS_PER_RUN, Payer, servePayables } from "./payer.ts";

const CLIENTS = 64;

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const { ledger, key, url } = await servePayables(stage, CONTROLLED_PAYMENTS);
    const sql = stage.sql(ledger, CHAIN_CLIENTS);
    const payers = (await stage.connections(url, key, CLIENTS)).map((connection) => new Payer(connection));
    async function decide(rounds: number): Promise<Rates> {
      await Promise.all(payers.map((payer) => payer.startRun()));
      return ratesOf(sql, () => rateOf(payers, { rounds }, (payer) => payer.pay()));
    }
    await decide(1);
    const chain = await hashChain(sql, await newestLeaf(sql, "call.decided"));

    const checked: number[] = [];
    const rates = await inTurns(turnsAt(scale, 2, 5), {
      async ours() {
        const rates = await decide(PAYMENTS_PER_RUN);
        checked.push(rates.checked);
        return rates.answered;
      },
      chain: () => chain(1500),
    });
    const [ours, chained] = [median(rates.ours), median(rates.chain)];
    report({ name: "decisions a second, 64 clients", value: ours });
    report({ name: "hash chain links a second, beside decisions", value: chained });
    report({ name: "decisions with idempotency keys / hash chain", value: ours / chained, atLeast: 2 });
    report({ name: "decisions until the worker has checked them / hash chain", value: median(checked) / chained });
  });
