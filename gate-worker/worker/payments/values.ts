import { parseContent } from "../../../flow/content/parse.ts";
import type { Event } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { getField, isRecord, type Json } from "../../../flow/json.ts";
import { CONFIDENTIALITIES, confidentialityOf, type Label } from "../../../flow/label.ts";
import { type Amount, parseAmount } from "../../../flow/types/amount.ts";
import type { Opening } from "../../../ledger/log.ts";
import { findAmountArgument } from "../projections/amount-argument.ts";
import { findAccountArguments, findReferenceArgument } from "../projections/payment-arguments.ts";

/** What calls can be filtered, sorted and added up by. A call that has one has the term `has` with this value. */
export const PAYMENT_COLUMNS = ["amount", "account", "reference", "outcome-reference"] as const;
export type PaymentColumn = (typeof PAYMENT_COLUMNS)[number];

/** Content that holds values of a call. It was stored with the event `at`. */
export interface PaymentSlot {
  readonly column: PaymentColumn;
  readonly call: number;
  readonly at: number;
  readonly commitment: string;
  readonly label: Label;
  parse(content: Json): string[];
}

/**
 * What a slot holds. `level` is a place in `CONFIDENTIALITIES`. An amount is its decimal, a space and its currency. The
 * content may be `gone`, or `unread`, which leaves it to the reader to ask the vault.
 */
export type PaymentEntry = readonly [
  call: number,
  at: number,
  level: number,
  values: readonly string[] | "gone" | "unread",
];

/** A value passed by handle is stored as it entered, which may be the text of a record. */
export function amountIn(argument: Json, fields: readonly string[] = []): Amount | undefined {
  const content = fields.reduce<Json>((record, name) => getField(record, name) ?? null, argument);
  return parseAmount(content) ?? parseAmount(parseContent("yaml", content) ?? null);
}

/** Check digits are not tested, since a call that was blocked for a mistyped account should be found by it. */
export const compactAccount = (text: string): string =>
  text
    .normalize("NFKC")
    .replaceAll(/[\s\p{Cf}.-]/gu, "")
    .toUpperCase();

function listAccounts(content: Json): string[] {
  if (Array.isArray(content) || isRecord(content)) return Object.values(content).flatMap(listAccounts);
  const compact = typeof content === "string" ? compactAccount(content) : "";
  return /^[A-Z]{2}\d{2}[A-Z\d]{1,40}$/.test(compact) ? [compact] : [];
}

/** A value passed by handle may be the text of a record. */
function parseAccounts(content: Json): string[] {
  const found = listAccounts(content);
  return found.length > 0 ? found : listAccounts(parseContent("yaml", content) ?? null);
}

export const foldReference = (text: string): string =>
  text
    .normalize("NFKC")
    .replaceAll(/\p{Cf}/gu, "")
    .replaceAll(/\s+/g, " ")
    .trim()
    .toLowerCase();

const parseReference = (content: Json): string[] =>
  typeof content === "string" || typeof content === "number" ? [foldReference(String(content))] : [];

export function listPaymentSlots(governance: Governance, event: Event): PaymentSlot[] {
  const at = event.index;
  if (event.type === "call.finished") {
    const { call, reference: commitment, label } = event.body;
    return commitment && call < at
      ? [{ column: "outcome-reference", call, at, commitment, label, parse: parseReference }]
      : [];
  }
  if (event.type !== "call.decided") return [];
  const slots: PaymentSlot[] = [];
  const add = (
    column: PaymentColumn,
    { commitment, label }: Pick<PaymentSlot, "commitment" | "label">,
    parse: PaymentSlot["parse"],
  ) => slots.push({ column, call: at, at, commitment, label, parse });
  const [sum, reference] = [findAmountArgument(governance, event.body), findReferenceArgument(event.body)];
  if (sum) {
    add("amount", sum, (content) => {
      const amount = amountIn(content, sum.fields);
      return amount ? [`${amount.value} ${amount.currency}`] : [];
    });
  }
  for (const account of findAccountArguments(governance, event.body)) add("account", account, parseAccounts);
  if (reference) add("reference", reference, parseReference);
  return slots;
}

export function readSlot({ call, at, label, parse }: PaymentSlot, opening: Opening | undefined): PaymentEntry {
  const level = CONFIDENTIALITIES.indexOf(confidentialityOf(label));
  return [call, at, level, opening ? parse(opening.content as Json) : "gone"];
}
