import type { JsonObject } from "../flow/json.ts";
import { DryGate } from "../gate-worker/agents/catalog/dry-gate.ts";
import { attest } from "../gate-worker/agents/runs/attest.ts";
import { decideCalls } from "../gate-worker/agents/runs/calls.ts";
import type { Benchmark } from "./figure.ts";

const POLICY = `source invoice: untrusted internal
list orders: trusted internal { number: Text, iban: IBAN, amount: Amount }
tool pay(order: Text, payout: { iban: IBAN, amount: Amount }) up to internal returns untrusted internal
allow any -> pay.* when some o in orders has (o.number == order and o.iban == payout.iban and payout.amount <= o.amount)`;

const IBAN = "DE89370400440532013000";
const [FEW, MANY] = [10, 500_000];
const [ROUNDS, CALLS] = [7, 1000];

/** Returns a function that times so many decisions, in milliseconds. There is no ledger, which would hide the rule's cost. */
function payingFrom(size: number): (calls: number) => number {
  const gate = new DryGate(POLICY);
  const rows = Array.from({ length: size }, (_, at) => ({ number: `A-${at}`, iban: IBAN, amount: "100.00 EUR" }));
  return (calls) => {
    const { session, run } = gate.open();
    (session.evidence(run, "call.decided").lists as Map<string, readonly JsonObject[]>).set("orders", rows);
    attest(session, run, { source: "invoice", content: "An invoice", read: true });
    const start = performance.now();
    for (let call = 0; call < calls; call++) {
      const passed = { order: `A-${(call * 7919) % size}`, payout: { iban: IBAN, amount: "99.00 EUR" } };
      decideCalls(session, run, [{ tool: "pay", arguments: passed }], {});
    }
    const elapsed = performance.now() - start;
    if (session.events.some(({ type, body }) => type === "call.decided" && body.block))
      throw new Error("A payment was blocked");
    return elapsed;
  };
}

export const run: Benchmark = async (report, scale) => {
  const [few, many] = [payingFrom(FEW), payingFrom(Math.ceil(MANY * scale))];
  few(CALLS);
  report({ name: "the first decision, which indexes the long list, ms", value: many(1) });
  const ratios = Array.from({ length: ROUNDS }, () => many(CALLS) / few(CALLS)).sort((a, b) => a - b);
  report({
    name: "a decision with the long list over one with 10 rows",
    value: ratios[(ROUNDS - 1) / 2] ?? 0,
    atMost: 2,
  });
};
