import { eq } from "drizzle-orm";
import { paymentSegments as table, workerPosition } from "../../../db/schema/projections.ts";
import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { isErasure, type Services } from "../../core/index.ts";
import { readPosition } from "../position.ts";
import type { Bitmap } from "../projections/bitmap.ts";
import { startOfPeriod } from "../projections/periods.ts";
import { findErased, findRowsHolding, mapColumns, openPayments, sealPayments, selectPaymentRows } from "./rows.ts";
import { type PaymentSum, selectSums } from "./sums.ts";
import type { PaymentColumn, PaymentEntry } from "./values.ts";

/** The events that the worker has yet to read are looked through for erasures. With more, its rows are not used. */
const MOST_UNREAD_EVENTS = 8192;

async function readErasures({ log }: Services, first: number): Promise<Event[]> {
  const erasures: Event[] = [];
  for await (const leaves of log.read(first, log.head.size))
    erasures.push(...leaves.map(assumeEvent).filter(isErasure));
  return erasures;
}

const readCovered = async (services: Services) => (await readPosition(services))?.position.size;

const unreadIfErased = (entry: PaymentEntry, erased: Bitmap): PaymentEntry =>
  erased.has(entry[1]) ? [entry[0], entry[1], entry[2], "unread"] : entry;

/**
 * Takes out the values that were erased from the event `since` on. The worker would, but it may be behind or stopped.
 * Where it has passed an erasure it has stored what is left, which must stay.
 */
export async function clearPaymentsAheadOfWorker(services: Services, since: number): Promise<void> {
  const { database, keys } = services;
  const erasures = await readErasures(services, Math.max(since, (await readCovered(services)) ?? 0));
  if (erasures.length === 0) return;
  await database.drizzle.transaction(async (transaction) => {
    const [position] = await transaction.select({ size: workerPosition.size }).from(workerPosition).for("update");
    const erased = findErased(erasures.filter(({ index }) => index >= (position?.size ?? 0)));
    for await (const { row, payments } of findRowsHolding(transaction, keys, erased)) {
      const left = mapColumns((column) => payments[column].map((entry) => unreadIfErased(entry, erased)));
      await transaction
        .update(table)
        .set(sealPayments(keys, row, left))
        .where(eq(table.until, row.until));
    }
  });
}

/** The events that have lost content without the worker's knowing. Undefined if it is too far behind to look. */
async function findErasedAhead(services: Services): Promise<Bitmap | undefined> {
  const position = await readCovered(services);
  const isNear = position !== undefined && services.log.head.size - position <= MOST_UNREAD_EVENTS;
  return isNear ? findErased(await readErasures(services, position)) : undefined;
}

/** By period, the sums of those of these whole periods that have any, and have lost no content since. */
export async function readStoredSums(
  services: Services,
  periods: readonly number[],
): Promise<Map<number, PaymentSum[]>> {
  const erased = periods.length > 0 ? await findErasedAhead(services) : undefined;
  if (!erased) return new Map();
  return selectSums(
    services,
    periods.filter((period) => erased.count(startOfPeriod(period), startOfPeriod(period + 1)) === 0),
  );
}

/** Gives the stored entries of one period after another. They respect every erasure that this process knew of at the call. */
export async function openStoredPayments(services: Services, column: PaymentColumn) {
  const erased = await findErasedAhead(services);
  return async (period: number): Promise<PaymentEntry[]> => {
    if (!erased) return [];
    const stretch = { first: startOfPeriod(period), until: startOfPeriod(period + 1) };
    const entries: PaymentEntry[] = [];
    let covered = stretch.first;
    for (const row of await selectPaymentRows(services.database.drizzle, stretch)) {
      // An old segment beside the row that took it in would count its calls twice.
      const read = row.first >= covered ? openPayments(services.keys, row) : undefined;
      if (!read) continue;
      covered = row.until;
      for (const entry of read(column)) entries.push(unreadIfErased(entry, erased));
    }
    return entries;
  };
}
