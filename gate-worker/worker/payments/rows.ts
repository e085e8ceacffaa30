import { and, gt, lt } from "drizzle-orm";
import { paymentSegments as table } from "../../../db/schema/projections.ts";
import type { Event } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Keys } from "../../../ledger/keys.ts";
import { seal, unseal } from "../../core/index.ts";
import { Bitmap } from "../projections/bitmap.ts";
import { listPeriods, periodAt, startOfPeriod } from "../projections/periods.ts";
import type { Queries } from "../projections/projection.ts";
import type { Openings } from "../read-content.ts";
import { listPaymentSlots, PAYMENT_COLUMNS, type PaymentColumn, type PaymentEntry, readSlot } from "./values.ts";

// A row of `payment_segments` holds the entries of the events of its stretch, a line of JSON for each column, encrypted.
// No answer depends on a row being there: what a reader does not find in one, it takes from the vault.

export const PAYMENTS_VERSION = 1;
/** So that one call cannot make a period's row large. */
const MOST_CHARACTERS = 512;

export type PaymentRow = typeof table.$inferSelect;
export type Payments = Record<PaymentColumn, PaymentEntry[]>;
type Stretch = Pick<PaymentRow, "first" | "until">;

export const mapColumns = (list: (column: PaymentColumn) => PaymentEntry[]): Payments =>
  Object.fromEntries(PAYMENT_COLUMNS.map((column) => [column, list(column)])) as Payments;

/** An outcome of an earlier period's call is left out, since a reader looks for it in the call's period. */
export function addPayments(into: Payments, governance: Governance, event: Event, openings: Openings): void {
  for (const slot of listPaymentSlots(governance, event)) {
    if (periodAt(slot.call) !== periodAt(slot.at)) continue;
    const entry = readSlot(slot, openings.get(slot.commitment));
    const [call, at, level, values] = entry;
    into[slot.column].push(String(values).length > MOST_CHARACTERS ? [call, at, level, "unread"] : entry);
  }
}

const deriveKey = (keys: Keys) => keys.secret.derive("payment values");
const formatPlace = ({ first, until }: Stretch) => `payments ${PAYMENTS_VERSION} ${first} ${until}`;

export function sealPayments(keys: Keys, { first, until }: Stretch, payments: Payments): PaymentRow {
  const text = PAYMENT_COLUMNS.map((column) => JSON.stringify(payments[column])).join("\n");
  return { first, until, data: seal(deriveKey(keys), formatPlace({ first, until }), text), sums: null };
}

/** Gives a column at a time. Undefined if the row is not as the worker wrote it. */
export function openPayments(keys: Keys, row: PaymentRow): ((column: PaymentColumn) => PaymentEntry[]) | undefined {
  const lines = unseal(deriveKey(keys), formatPlace(row), row.data)?.split("\n");
  return lines && ((column) => JSON.parse(lines[PAYMENT_COLUMNS.indexOf(column)] ?? "[]"));
}

/** A row never reaches beyond its period, which bounds the look at the table's index. */
export const overlapping = ({ first, until }: Stretch) =>
  and(gt(table.until, first), lt(table.until, startOfPeriod(periodAt(until - 1) + 1) + 1), lt(table.first, until));

export const selectPaymentRows = (queries: Queries, stretch: Stretch): Promise<PaymentRow[]> =>
  queries.select().from(table).where(overlapping(stretch)).orderBy(table.until);

/** The events that these say have lost content. */
export const findErased = (events: readonly Event[]): Bitmap =>
  Bitmap.union(
    events.flatMap(({ type, body, index }) =>
      type === "content.erased"
        ? body.events.map(([first, last]) => Bitmap.range(first, Math.min(last + 1, index)))
        : [],
    ),
  );

/** The rows with an entry of one of these events, a period at a time. */
export async function* findRowsHolding(queries: Queries, keys: Keys, events: Bitmap) {
  for (const period of listPeriods(events)) {
    const rows = await selectPaymentRows(queries, { first: startOfPeriod(period), until: startOfPeriod(period + 1) });
    for (const row of rows) {
      const opened = events.count(row.first, row.until) > 0 ? openPayments(keys, row) : undefined;
      const payments = opened && mapColumns(opened);
      if (
        payments &&
        Object.values(payments)
          .flat()
          .some(([, at]) => events.has(at))
      )
        yield { row, payments };
    }
  }
}
