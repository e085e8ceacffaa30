import { sql } from "drizzle-orm";
import { isAnyOf } from "../../../db/is-any-of.ts";
import { paymentSegments as table } from "../../../db/schema/projections.ts";
import { assumeEvent, findEventFault } from "../../../flow/events/event.ts";
import type { Services } from "../../core/index.ts";
import type { Bitmap } from "../projections/bitmap.ts";
import { SHORT_EVENTS } from "../projections/chain.ts";
import { endsPeriod, periodAt, splitByPeriod, startOfPeriod } from "../projections/periods.ts";
import type { Batch, Projection } from "../projections/projection.ts";
import { readOwnContent } from "../read-content.ts";
import {
  addPayments,
  findErased,
  findRowsHolding,
  mapColumns,
  openPayments,
  overlapping,
  PAYMENTS_VERSION,
  type PaymentRow,
  type Payments,
  sealPayments,
  selectPaymentRows,
} from "./rows.ts";
import { listPaymentSlots } from "./values.ts";

/** The rows of a quiet log's newest period are merged when there are so many. */
const MOST_ROWS = 64;
const PAGE_EVENTS = 128;

/** The rows of its period that a batch's own row takes in. */
async function readMerged({ database: { drizzle } }: Services, batch: Batch, hasPayments: boolean) {
  const before = { first: startOfPeriod(periodAt(batch.first)), until: batch.first };
  const isLast = endsPeriod(batch.until);
  if (before.first === before.until || !(isLast || (hasPayments && batch.until - batch.first < SHORT_EVENTS)))
    return [];
  await batch.earlier;
  return isLast || (await drizzle.$count(table, overlapping(before))) >= MOST_ROWS
    ? selectPaymentRows(drizzle, before)
    : [];
}

/** The entries of events that have lost content are made again from what is left. */
async function withoutErased(
  { log }: Services,
  { governance }: Batch,
  payments: Payments,
  erased: Bitmap,
): Promise<Payments> {
  if (erased.isEmpty) return payments;
  const again = [
    ...new Set(Object.values(payments).flatMap((entries) => entries.flatMap(([, at]) => (erased.has(at) ? at : [])))),
  ];
  const left = mapColumns((column) => payments[column].filter(([, at]) => !erased.has(at)));
  for (let first = 0; first < again.length; first += PAGE_EVENTS) {
    const events = (await log.leaves(again.slice(first, first + PAGE_EVENTS)))
      .map(assumeEvent)
      .filter((event) => !findEventFault(event));
    const slots = events.flatMap((event) => listPaymentSlots(governance, event));
    const contentAt = await readOwnContent(log, slots);
    for (const event of events) addPayments(left, governance, event, contentAt(event.index));
  }
  return mapColumns((column) => left[column].sort(([, one], [, other]) => one - other));
}

/** The amounts, accounts and references of calls by period, so that totals and filters need not open the vault. */
export const paymentSegments: Projection = {
  tables: [table],
  version: PAYMENTS_VERSION,
  async prepare(batch, services) {
    const { keys, database } = services;
    const erased = findErased(
      batch.seen.filter(({ event }) => event.type === "content.erased").map(({ event }) => event),
    );
    const [written, replaced] = [[] as PaymentRow[], new Set<number>()];
    for (const part of splitByPeriod(batch)) {
      const own = mapColumns(() => []);
      for (const { event, run, openings } of part.seen) if (run) addPayments(own, batch.governance, event, openings);
      const hasPayments = Object.values(own).some(({ length }) => length > 0);
      const merged = await readMerged(services, part, hasPayments);
      if (!hasPayments && merged.length === 0) continue;
      // What an altered row held is lost, which the check of the tables finds.
      const opened = merged.flatMap((row) => openPayments(keys, row) ?? []);
      const all = mapColumns((column) => [...opened.flatMap((read) => read(column)), ...own[column]]);
      const stretch = {
        first: merged.length > 0 ? startOfPeriod(periodAt(part.first)) : part.first,
        until: part.until,
      };
      written.push(sealPayments(keys, stretch, await withoutErased(services, batch, all, erased)));
      for (const { until } of merged) replaced.add(until);
    }
    if (!erased.isEmpty) await batch.earlier;
    for await (const { row, payments } of findRowsHolding(database.drizzle, keys, erased)) {
      if (replaced.has(row.until)) continue;
      written.push(sealPayments(keys, row, await withoutErased(services, batch, payments, erased)));
      replaced.add(row.until);
    }
    return async (transaction) => {
      if (replaced.size > 0) await transaction.delete(table).where(isAnyOf(table.until, [...replaced]));
      if (written.length === 0) return;
      // A row that someone else put there must not stop the worker.
      const set = { first: sql`excluded.first`, data: sql`excluded.data`, sums: null };
      await transaction.insert(table).values(written).onConflictDoUpdate({ target: table.until, set });
    };
  },
};
