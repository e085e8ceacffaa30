import { catalogPolicy } from "../../gate-worker/agents/catalog/catalog.ts";
import type { Connection } from "../connection.ts";
import type { Benchmark } from "../figure.ts";
import { onLedger, Stage, workerCaughtUp } from "../stage.ts";
import { inTurns, median, millisecondsOf, turnsAt } from "../turns.ts";
import { PAYMENTS_PER_RUN, Payer, setUpPayables } from "./payer.ts";

const TARGET = 2;
const RULES = 1000;

/** The catalog's declarations, and its rules for a payment. */
const SMALL_POLICY = `${catalogPolicy("payments").text.split("\nallow ")[0]}
allow any -> read_invoice.path
allow suppliers.iban ~> sepa_pay.iban
endorse sepa_pay.iban as one of suppliers.iban
allow any -> sepa_pay.amount when amount <= 5000.00 EUR
allow any -> sepa_pay.reference
deny hr.records -> sepa_pay.*
approve sepa_pay.* by 2 of treasury within 4h
allow system.prompt, user.prompt -> send_email.*
deny hr.records -> send_email.*
endorse plan.branch as Bool
`;

/** Adds three rules at a time, each three with a source of their own, until there are 1,000. */
function policyWith(rulesFor: (source: string, number: number) => string): string {
  const more = Array.from({ length: (RULES - 10) / 3 }, (_, number) => {
    const source = `feed_${number}`;
    return `source ${source}: untrusted internal\n${rulesFor(source, number)}`;
  });
  return [SMALL_POLICY, ...more].join("\n");
}

const POLICIES = {
  small: SMALL_POLICY,
  spread: policyWith(
    (source, number) => `tool pay_${number}(amount: Amount, reference: Text) up to confidential
allow ${source} -> pay_${number}.amount when amount <= ${number}.00 EUR
allow ${source} -> pay_${number}.reference
deny hr.records -> pay_${number}.*`,
  ),
  // The worst case: all of them are about the tool that is called.
  focused: policyWith(
    (source, number) => `allow ${source} -> sepa_pay.amount when amount <= ${number}.00 EUR
allow ${source} -> sepa_pay.reference
deny ${source} -> sepa_pay.iban`,
  ),
};

/** Has the run's model read this many more values, trusted and untrusted by turns. */
async function read(payer: Payer, connections: readonly Connection[], values: number): Promise<void> {
  let left = values;
  const attest = async (connection: Connection) => {
    while (left > 0) {
      const source = left-- % 2 === 0 ? "user.prompt" : "user.attachment";
      await connection.json(`${payer.run}/sources`, { source, content: `Note ${left} on the open invoices.` });
    }
  };
  await Promise.all(connections.map(attest));
}

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const ledger = await stage.ledger();
    const keys = await onLedger(ledger, async (services) => ({
      small: await setUpPayables(services, "small", POLICIES.small),
      spread: await setUpPayables(services, "spread", POLICIES.spread),
      focused: await setUpPayables(services, "focused", POLICIES.focused),
    }));
    const { url } = await stage.serve(ledger);
    const sql = stage.sql(ledger);

    async function contestant(key: string, values: number): Promise<() => Promise<number[]>> {
      const connections = await stage.connections(url, key, 32);
      const payer = new Payer(connections[0] as Connection);
      return async () => {
        await payer.startRun();
        await read(payer, connections, values - 2);
        await workerCaughtUp(sql);
        const times: number[] = [];
        while (times.length < PAYMENTS_PER_RUN) times.push(await millisecondsOf(() => payer.pay()));
        return times;
      };
    }
    const times = await inTurns(turnsAt(scale, 1, 4), {
      small: await contestant(keys.small, 10),
      spread: await contestant(keys.spread, 10),
      focused: await contestant(keys.focused, 10),
      long: await contestant(keys.small, Math.ceil(10_000 * scale)),
    });
    const ratio = (samples: number[][]) => median(samples.flat()) / median(times.small.flat());
    report({ name: "decision in a run of 10,000 values / of 10", value: ratio(times.long), atMost: TARGET });
    report({ name: "decision under 1,000 rules / under 10", value: ratio(times.spread), atMost: TARGET });
    report({ name: "the same, with all of them on the called tool", value: ratio(times.focused), atMost: TARGET });
  });
