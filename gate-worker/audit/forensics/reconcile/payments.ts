import { DateTime } from "luxon";
import type { Event } from "../../../../flow/events/event.ts";
import { isRecord, type Json } from "../../../../flow/json.ts";
import { type Confidentiality, confidentialityOf, join, type Label } from "../../../../flow/label.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import { parseAmount } from "../../../../flow/types/amount.ts";
import { normalIban } from "../../../../flow/types/iban.ts";
import type { Shown } from "../../../worker/index.ts";
import { Bitmap, findAccountArguments } from "../../../worker/index.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { requireTimeZone } from "../../queries/language/period.ts";
import { callRows } from "../../queries/rows/call-rows.ts";
import { eventsAt, ofType } from "../../queries/rows/frame.ts";
import type { ArgumentRow, CallRow } from "../../queries/rows.ts";
import { select } from "../../queries/selection.ts";

/** A call with an amount, as the ledger has it. */
export interface Payment {
  readonly index: number;
  /** In the reader's time zone. */
  readonly day: string;
  readonly system: string;
  readonly tool: string;
  readonly amount: string;
  readonly currency: string;
  readonly account: string;
  /** The bank's, from the outcome. */
  readonly reference: string;
  /** Its other arguments that are text. */
  readonly texts: readonly string[];
  readonly verdict: CallRow["verdict"];
  readonly outcome: CallRow["outcome"];
  /** It was replayed from a trace, so the gate was not asked before the money left. */
  readonly isImported: boolean;
  /** The highest confidentiality of its arguments. */
  readonly level: Confidentiality;
}

/** Calendar days, both included. Null for an open end. */
export interface Days {
  readonly from: string | null;
  readonly to: string | null;
}

const MOST_CALLS = 100_000;
const PAGE_CALLS = 250;

const textIn = (value: Shown | null) =>
  value?.state === "shown" && typeof value.content === "string" ? value.content : "";

/** An account may be a field of a record. The parts of an amount are no text of the payment. */
function textsIn(content: Json): string[] {
  if (isRecord(content)) return parseAmount(content) ? [] : Object.values(content).flatMap(textsIn);
  return typeof content === "string" ? [content] : [];
}

const listTexts = (passed: readonly ArgumentRow[]) =>
  passed.flatMap(({ value }) => (value.state === "shown" ? textsIn(value.content as Json) : []));

/** The arguments that the `iban` filter reads, critical ones first. */
function listPayeeArguments({ services }: Inquiry, { body }: Event<"call.decided">, call: CallRow): ArgumentRow[] {
  const accounts = findAccountArguments(services.gate.governance, body).map(({ name }) => name);
  return call.arguments
    .filter(({ name }) => name !== null && accounts.includes(name))
    .sort((one, other) => Number(other.critical) - Number(one.critical));
}

/** Any other argument may be an attacker's text, so an IBAN in it counts only if the payee's names no account. */
function findAccount(payee: readonly ArgumentRow[], passed: readonly string[]): string {
  const named = textIn(payee[0]?.value ?? null);
  return listTexts(payee).find(normalIban) ?? (/\d{5}|@/.test(named) ? named : (passed.find(normalIban) ?? named));
}

function toPayment(call: CallRow, payee: readonly ArgumentRow[], day: string): Payment | undefined {
  const { index, tool, amount, verdict, outcome } = call;
  const needed = [...payee, ...call.arguments.filter(({ critical }) => critical)];
  if (!amount || needed.some(({ value }) => value.state !== "shown")) return undefined;
  const passed = listTexts(call.arguments);
  const account = findAccount(payee, passed);
  const texts = passed.filter(
    (text) => text !== "" && text !== account && text !== amount.currency && !parseAmount(text),
  );
  const { value, currency } = amount;
  return {
    index,
    day,
    system: call.system ?? "",
    tool: tool ?? "",
    amount: value,
    currency,
    account,
    reference: textIn(call.reference),
    texts,
    verdict,
    outcome,
    isImported: call.via === "import",
    level: confidentialityOf(call.arguments.reduce<Label>((all, { label }) => join(all, label), "trusted public")),
  };
}

/** The calls with an amount on these days. */
export async function findPayments(inquiry: Inquiry, { from, to }: Days, query: string | undefined, timeZone: string) {
  const zone = requireTimeZone(timeZone);
  const startOf = (day: string, later: number) => DateTime.fromISO(day, { zone }).plus({ days: later }).toMillis();
  const days = {
    from: from ? startOf(from, 0) : Number.NEGATIVE_INFINITY,
    until: to ? startOf(to, 1) : Number.POSITIVE_INFINITY,
  };
  const { rows, unjudgedRows, scope } = await select(inquiry, "calls", { query, timeZone }, days);
  const calls = rows.or(unjudgedRows).and(scope.index.term("has", "amount")).ascending();
  if (calls.length > MOST_CALLS) {
    throw new Refusal(
      "limit",
      "More than 100,000 calls fall in this period. Shorten it, or narrow the calls by a query.",
    );
  }
  return readPayments(inquiry, calls, zone, unjudgedRows);
}

/** Of a call that went ahead, and that the reader cannot read or a query could not judge, only where and when it was made. */
export async function readPayments(inquiry: Inquiry, calls: readonly number[], zone: string, unjudged = new Bitmap()) {
  const payments: Payment[] = [];
  const unreadable: Pick<Payment, "day" | "system" | "tool">[] = [];
  for (let first = 0; first < calls.length; first += PAGE_CALLS) {
    const events = ofType(await eventsAt(inquiry, calls.slice(first, first + PAGE_CALLS)), "call.decided");
    for (const call of await callRows(inquiry, events)) {
      const day = DateTime.fromISO(call.time, { zone }).toISODate() ?? "";
      const event = events.find(({ index }) => index === call.index && !unjudged.has(index));
      const payment = event && toPayment(call, listPayeeArguments(inquiry, event, call), day);
      if (payment) payments.push(payment);
      else if (call.outcome === "ok" || call.outcome === "missing")
        unreadable.push({ day, system: call.system ?? "", tool: call.tool ?? "" });
    }
  }
  return { payments, unreadable };
}
