import type { Benchmark } from "../figure.ts";
import { type Rates, ratesOf, Stage } from "../stage.ts";
import { inTurns, median, rateOf, turnsAt } from "../turns.ts";
import { CHAIN_CLIENTS, hashChain, newestLeaf } from "./baselines.ts";
import { PAYMENTS_PER_RUN, Payer, servePayables } from "./payer.ts";

const CLIENTS = 64;

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const { ledger, key, url } = await servePayables(stage);
    const sql = stage.sql(ledger, CHAIN_CLIENTS);
    const payers = (await stage.connections(url, key, CLIENTS)).map((connection) => new Payer(connection));
    async function decide(rounds: number, isRepeatable: boolean): Promise<Rates> {
      await Promise.all(payers.map((payer) => payer.startRun()));
      return ratesOf(sql, () => rateOf(payers, { rounds }, (payer) => payer.pay(isRepeatable)));
    }
    await decide(1, false);
    const chain = await hashChain(sql, await newestLeaf(sql, "call.decided"));

    const checked: number[] = [];
    const rates = await inTurns(turnsAt(scale, 2, 5), {
      async ours() {
        const rates = await decide(PAYMENTS_PER_RUN, false);
        checked.push(rates.checked);
        return rates.answered;
      },
      chain: () => chain(1500),
      repeatable: async () => (await decide(PAYMENTS_PER_RUN / 2, true)).answered,
    });
    const [ours, chained, repeatable] = [median(rates.ours), median(rates.chain), median(rates.repeatable)];
    report({ name: "decisions a second, 64 clients", value: ours });
    report({ name: "hash chain links a second, beside decisions", value: chained });
    report({ name: "decisions / hash chain", value: ours / chained, atLeast: 2.5 });
    report({ name: "decisions until the worker has checked them / hash chain", value: median(checked) / chained });
    report({ name: "decisions with idempotency keys / hash chain", value: repeatable / chained });
  });
