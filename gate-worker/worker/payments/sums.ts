import Big from "big.js";
import { and, eq, isNull, lte, sql } from "drizzle-orm";
import { isAnyOf } from "../../../db/is-any-of.ts";
import { paymentSegments as table } from "../../../db/schema/projections.ts";
import type { Keys } from "../../../ledger/keys.ts";
import { type Services, seal, unseal } from "../../core/index.ts";
import { Bitmap } from "../projections/bitmap.ts";
import { readPeriodData } from "../projections/chain.ts";
import { PERIOD_EVENTS } from "../projections/period-size.ts";
import { periodAt, startOfPeriod } from "../projections/periods.ts";
import type { TermField } from "../projections/segment.ts";
import { TermPeriod } from "../projections/term-period.ts";
import { TERM_CHAIN } from "../projections/term-segments.ts";
import { openPayments } from "./rows.ts";
import type { PaymentEntry } from "./values.ts";

/** The calls of a whole period that have an amount, and are alike in all that decides who sees it and where it is added. */
export interface PaymentSum {
  readonly system: string;
  /** A place in `CONFIDENTIALITIES`. */
  readonly level: number;
  readonly verdict: string;
  /** Empty for the calls whose amount is gone. */
  readonly currency: string;
  readonly sum: string;
  readonly calls: number;
}

/** A row's data starts with its random nonce. Sums open only beside that, so they cannot outlive the values that they are of. */
const NONCE_BYTES = 12;
const storedNonce = sql`substring(${table.data} for ${sql.raw(String(NONCE_BYTES))})`.mapWith(table.data);

const deriveKey = (keys: Keys) => keys.secret.derive("payment sums");
const formatPlace = (until: number, data: Uint8Array) =>
  `sums ${until} ${Buffer.from(data.subarray(0, NONCE_BYTES)).toString("hex")}`;

/** Undefined if they are not as the worker wrote them. Null if the row lacks an amount, so that the vault must be asked. */
export function openSums(
  keys: Keys,
  until: number,
  data: Uint8Array,
  sums: Uint8Array,
): PaymentSum[] | null | undefined {
  const text = unseal(deriveKey(keys), formatPlace(until, data), sums);
  return text === undefined ? undefined : JSON.parse(text);
}

function addUp(terms: TermPeriod, entries: readonly PaymentEntry[]): PaymentSum[] | null {
  const having = (field: TermField, value: string) =>
    Bitmap.union(terms.listSets(field, value, Number.POSITIVE_INFINITY));
  const listSets = (field: TermField) =>
    terms.listValues(field).map((value) => ({ value, events: having(field, value) }));
  const [systems, verdicts] = [listSets("system"), listSets("verdict")];
  if (!having("has", "amount").without(Bitmap.of(entries.map(([call]) => call))).isEmpty) return null;
  const sums = new Map<string, Omit<PaymentSum, "sum"> & { readonly sum: Big }>();
  for (const [call, , level, values] of entries) {
    const [system, verdict] = [systems, verdicts].map((sets) => sets.find(({ events }) => events.has(call))?.value);
    if (values === "unread" || system === undefined || verdict === undefined) return null;
    const [decimal = "0", currency = ""] = values === "gone" ? [] : (values[0]?.split(" ") ?? []);
    const key = [level, verdict, currency, system].join();
    const { sum = Big(0), calls = 0 } = sums.get(key) ?? {};
    sums.set(key, { system, level, verdict, currency, sum: sum.plus(decimal), calls: calls + 1 });
  }
  return [...sums.values()].map((group) => ({ ...group, sum: group.sum.toFixed() }));
}

/** Gives their sums to so many of the whole periods that have none: those that are new, or have lost content. */
export async function addUpPeriods(services: Services, most = Number.POSITIVE_INFINITY): Promise<void> {
  const { database, keys, log } = services;
  const isWhole = and(sql`${table.until} % ${sql.raw(String(PERIOD_EVENTS))} = 0`, lte(table.until, log.head.size));
  const due = await database.drizzle
    .select({ until: table.until })
    .from(table)
    .where(and(isWhole, isNull(table.sums)));
  for (const { until } of due.slice(0, most)) {
    const [row] = await database.drizzle.select().from(table).where(eq(table.until, until));
    const [payments, terms] = [
      row && openPayments(keys, row),
      await readPeriodData(services, TERM_CHAIN, periodAt(until - 1)),
    ];
    // It was altered, which the check of the tables finds, or a rebuild has begun.
    if (!row || !payments || !terms) continue;
    const text = JSON.stringify(addUp(new TermPeriod(terms), payments("amount")));
    const isSame = eq(storedNonce, sql.param(row.data.subarray(0, NONCE_BYTES), table.data));
    await database.drizzle
      .update(table)
      .set({ sums: seal(deriveKey(keys), formatPlace(until, row.data), text) })
      .where(and(eq(table.until, until), isSame));
  }
}

/** By period, for those of these that have sums. */
export async function selectSums(
  { database, keys }: Services,
  periods: readonly number[],
): Promise<Map<number, PaymentSum[]>> {
  const rows = await database.drizzle
    .select({ until: table.until, nonce: storedNonce, sums: table.sums })
    .from(table)
    .where(
      isAnyOf(
        table.until,
        periods.map((period) => startOfPeriod(period + 1)),
      ),
    );
  const found = new Map<number, PaymentSum[]>();
  for (const { until, nonce, sums } of rows) {
    const opened = sums && openSums(keys, until, nonce, sums);
    if (opened) found.set(periodAt(until - 1), opened);
  }
  return found;
}
