import { Refusal } from "../../../../flow/refusal.ts";
import { normalIban } from "../../../../flow/types/iban.ts";
import type { Services } from "../../../core/index.ts";
import { Bitmap, compactAccount, foldReference } from "../../../worker/index.ts";
import { parseAmountTerm } from "../language/amount-term.ts";
import type { Scope } from "../scope.ts";
import type { Column } from "./column.ts";
import { accounts, amounts, argumentReferences, outcomeReferences } from "./columns.ts";
import { type ContentField, type Judgement, matchAny } from "./field.ts";
import type { Compare } from "./orders.ts";

type Kept<Value> = (services: Services) => Column<Value>;

async function judgeBy<Value>(
  columns: readonly Kept<Value>[],
  scope: Scope,
  rows: Bitmap,
  test: (value: Value) => boolean,
): Promise<Judgement> {
  const read = await Promise.all(columns.map((column) => column(scope.services).read(scope, rows)));
  const found: number[] = [];
  for (const { forEach } of read) {
    forEach(({ call, value }) => {
      if (test(value)) found.push(call);
    });
  }
  const matching = Bitmap.of(found);
  const hidden = Bitmap.union(read.map((one) => one.hidden)).without(matching);
  return {
    matching,
    hidden,
    erased: Bitmap.union(read.map((one) => one.erased))
      .without(matching)
      .without(hidden),
  };
}

/** A call with several values stands at the first of them. */
const orderBy =
  <Value>(column: Kept<Value>, name: string, key: (value: Value) => bigint | string): ContentField["order"] =>
  async (scope, rows, direction) => {
    const { inOrder } = await column(scope.services).read(scope, rows);
    const compare: Compare<Value> = (one, other) => {
      const [a, b] = [key(one.value), key(other.value)];
      return a === b ? other.call - one.call : a < b ? -direction : direction;
    };
    return {
      *[Symbol.iterator]() {
        const placed = new Set<number>();
        for (const { call } of inOrder(`${name} ${direction}`, compare)) {
          if (!placed.has(call)) yield call;
          placed.add(call);
        }
      },
    };
  };

function parseCurrency(text: string): string {
  if (/^[a-z]{3}$/i.test(text)) return text.toUpperCase();
  throw new Refusal(
    "invalid",
    `currency: takes a code of three letters, such as EUR, and "${text.slice(0, 60)}" is none.`,
  );
}

function parseAccountPattern(text: string): string {
  const compact = compactAccount(text).replace(/^IBAN:?/, "");
  if (/^(\*?[A-Z\d]+\*|\*[A-Z\d]+|[A-Z]{2}\d{2}[A-Z\d]{11,30})$/.test(compact)) return compact;
  throw new Refusal("invalid", "iban: takes a whole IBAN, or a part of one with *, such as DE89* or *3000.");
}

export const PAYMENT_FIELDS = {
  amount: {
    title: "Amount, such as >5000 or 100..500",
    isRange: true,
    judge(scope, rows, values) {
      const { least, most, currency } = parseAmountTerm(values);
      return judgeBy(
        [amounts],
        scope,
        rows,
        (money) => money.units >= least && money.units <= most && (!currency || money.currency === currency),
      );
    },
    order: orderBy(amounts, "amount", ({ units }) => units),
  },
  currency: {
    title: "Currency",
    judge(scope, rows, values) {
      const wanted = values.map(parseCurrency);
      return judgeBy([amounts], scope, rows, ({ currency }) => wanted.includes(currency));
    },
    order: orderBy(amounts, "currency", ({ currency }) => currency),
  },
  iban: {
    title: "IBAN",
    async judge(scope, rows, values) {
      const patterns = values.map(parseAccountPattern);
      const judged = await judgeBy([accounts], scope, rows, matchAny(patterns));
      // A slip of the finger must not read as "this account was never paid".
      if (judged.matching.isEmpty && patterns.some((pattern) => !pattern.includes("*") && !normalIban(pattern)))
        throw new Refusal(
          "invalid",
          "This IBAN has a wrong length or wrong check digits, and no call of this view names it.",
        );
      return judged;
    },
    order: orderBy(accounts, "iban", (iban) => iban),
  },
  reference: {
    title: "Reference, of the call or of its outcome",
    judge: (scope, rows, values) =>
      judgeBy([argumentReferences, outcomeReferences], scope, rows, matchAny(values.map(foldReference))),
    order: orderBy(outcomeReferences, "reference", (reference) => reference),
  },
} satisfies Record<string, ContentField>;
