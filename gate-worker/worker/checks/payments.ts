import { addPayments, mapColumns, openPayments, selectPaymentRows } from "../payments/rows.ts";
import { openSums } from "../payments/sums.ts";
import { PAYMENT_COLUMNS, type PaymentEntry } from "../payments/values.ts";
import type { Check } from "./check.ts";

function listLacking(entries: readonly PaymentEntry[], among: readonly PaymentEntry[]): number[] {
  const held = new Set(among.map((entry) => JSON.stringify(entry)));
  return entries.filter((entry) => !held.has(JSON.stringify(entry))).map(([, at]) => at);
}

/** Reads the stretch's values again from the vault. That also finds an old row that was put back, with erased values. */
export const checkPayments: Check = async ({ first, until, events, content, position }, { database, keys, gate }) => {
  // The calls under a policy that this process has yet to hear of cannot be read.
  if (events.some(({ type, body }) => type === "call.decided" && !gate.governance.policies.has(body.policy)))
    return undefined;
  const rows = await selectPaymentRows(database.drizzle, { first, until });
  const opened = rows.flatMap((row) => openPayments(keys, row) ?? []);
  const hasOtherSums = rows.some(({ until, data, sums }) => sums && openSums(keys, until, data, sums) === undefined);
  if (opened.length < rows.length || hasOtherSums)
    return { what: "a row is not as the worker wrote it", events: [first] };
  const expected = mapColumns(() => []);
  for (const event of events) addPayments(expected, gate.governance, event, content.at(event.index));
  const differing = PAYMENT_COLUMNS.flatMap((column) => {
    const stored = opened.flatMap((read) => read(column)).filter(([, at]) => at >= first && at < until);
    // A call that breaks the rules may belong to no run, and is then not stored.
    const missing = position.faults > 0 ? [] : listLacking(expected[column], stored);
    return [...missing, ...listLacking(stored, expected[column])];
  });
  return differing.length > 0
    ? { what: "it has other amounts, accounts or references than the vault", events: differing }
    : undefined;
};
