import type { Benchmark } from "../figure.ts";
import { CHAIN_CLIENTS, hashChain, newestLeaf } from "./baselines.ts";
import { PAYMENTS_PER_RUN, Payer, setUpPayables } from "./payer.ts";
import { onLedger, Stage, workerCaughtUp } from "./stage.ts";
import { inTurns, median, rateOf, turnsAt } from "./turns.ts";

const CLIENTS = 64;

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const ledger = await stage.ledger();
    const key = await onLedger(ledger, setUpPayables);
    const { url } = await stage.serve(ledger);
    const sql = stage.sql(ledger, CHAIN_CLIENTS);
    const payers = (await stage.connections(url, key, CLIENTS)).map((connection) => new Payer(connection));
    async function decide(rounds: number, isRepeatable: boolean): Promise<number> {
      await Promise.all(payers.map((payer) => payer.startRun()));
      return rateOf(payers, { rounds }, (payer) => payer.pay(isRepeatable)).finally(() => workerCaughtUp(sql));
    }
    await decide(1, false);
    const chain = await hashChain(sql, await newestLeaf(sql, "call.decided"));

    const rates = await inTurns(turnsAt(scale, 2, 7), {
      ours: () => decide(PAYMENTS_PER_RUN / 2, false),
      chain: () => chain(1000),
      repeatable: () => decide(PAYMENTS_PER_RUN / 2, true),
    });
    const [ours, chained, repeatable] = [median(rates.ours), median(rates.chain), median(rates.repeatable)];
    report({ name: "decisions a second, 64 clients", value: ours });
    report({ name: "hash chain links a second, beside decisions", value: chained });
    report({ name: "decisions / hash chain", value: ours / chained, atLeast: 2.5 });
    report({ name: "decisions with idempotency keys / hash chain", value: repeatable / chained });
  });
