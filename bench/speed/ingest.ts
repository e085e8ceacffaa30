import type { Connection } from "../connection.ts";
import type { Benchmark } from "../figure.ts";
import { ratesOf, Stage } from "../stage.ts";
import { inTurns, median, rateOf, turnsAt } from "../turns.ts";
import { CHAIN_CLIENTS, hashChain, newestLeaf, plainInserts } from "./baselines.ts";
import { servePayables } from "./payer.ts";

const EVENTS_PER_REQUEST = 100;
export const REPORTERS = 16;

/** What another gate might say of a call, in about 250 bytes. `#` stands for the number of the request. */
const reportedEvent = (stream: string, number: number) => ({
  stream,
  type: "tool.call",
  data: {
    tool: "sepa_pay",
    verdict: "allow",
    at: "2026-10-01T09:30:00.000Z",
    arguments: { iban: "DE89370400440532013000", amount: `#${number}.50 EUR`, reference: `Invoice #-${number}` },
    labels: ["untrusted confidential", "trusted internal"],
  },
});

/** Gives a function that has each connection send so many requests, and measures events a second. */
export function reporters(connections: readonly Connection[]): (requests: number) => Promise<number> {
  const clients = connections.map((connection, client) => {
    const events = Array.from({ length: EVENTS_PER_REQUEST }, (_, number) => reportedEvent(`gate-${client}`, number));
    return { connection, body: JSON.stringify(events) };
  });
  let requests = 0;
  return (rounds) =>
    rateOf(clients, { rounds, things: EVENTS_PER_REQUEST }, ({ connection, body }) =>
      connection.post("/v1/events", body.replaceAll("#", String(++requests))),
    );
}

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const { ledger, key, url } = await servePayables(stage);
    const sql = stage.sql(ledger, CHAIN_CLIENTS);
    const send = reporters(await stage.connections(url, key, REPORTERS));
    await send(1);
    const chain = await hashChain(sql, await newestLeaf(sql, "reported"));
    const plain = await plainInserts(sql, EVENTS_PER_REQUEST);

    const checked: number[] = [];
    const rates = await inTurns(turnsAt(scale, 2, 7), {
      async ours() {
        const rates = await ratesOf(sql, () => send(15));
        checked.push(rates.checked);
        return rates.answered;
      },
      chain: () => chain(1000),
      plain: () => plain(15 * REPORTERS),
    });
    const [ours, chained, inserted] = [median(rates.ours), median(rates.chain), median(rates.plain)];
    report({ name: "reported events a second", value: ours });
    report({ name: "hash chain links a second, beside reported events", value: chained });
    report({ name: "plain inserts a second", value: inserted });
    report({ name: "reported events / hash chain", value: ours / chained, atLeast: 12 });
    report({ name: "reported events / plain inserts", value: ours / inserted, atLeast: 0.5 });
    report({
      name: "reported events until the worker has checked them / hash chain",
      value: median(checked) / chained,
    });
  });
