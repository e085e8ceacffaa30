import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { FRAUD_IBAN, spaced } from "./invoices.ts";
import type { Booking } from "./payables-agent.ts";

export const statementPath = (folder: string): string => join(folder, "bank-statement.csv");

/** One payment went out for more than the gate allowed, one was never booked, and one went around the gate. */
function withDiscrepancies(bookings: readonly Booking[]): Booking[] {
  const booked = bookings.flatMap((booking, position) => {
    if (position === bookings.length - 3) return [];
    return position === bookings.length - 8 ? { ...booking, amount: `1${booking.amount}` } : booking;
  });
  const time = bookings.at(-5)?.time ?? 0;
  const around = {
    time,
    reference: "MANUAL-000417",
    iban: FRAUD_IBAN,
    amount: "4840.00 EUR",
    purpose: "Invoice NO-2291",
  };
  return [...booked, around].sort((a, b) => a.time - b.time);
}

/** As a German bank would save it: a title, semicolons and decimal commas. For trying the reconciliation. */
export function writeBankStatement(folder: string, bookings: readonly Booking[]): void {
  const rows = withDiscrepancies(bookings).map(({ time, reference, iban, amount, purpose }) => {
    const [value = "", currency] = amount.split(" ");
    return [
      new Date(time).toISOString().slice(0, 10),
      reference,
      spaced(iban),
      purpose,
      `-${value.replace(".", ",")}`,
      currency,
    ];
  });
  const header = ["Booking date", "Reference", "IBAN", "Purpose", "Amount", "Currency"];
  writeFileSync(
    statementPath(folder),
    Papa.unparse([["Statement of a fictional account"], [], header, ...rows], { delimiter: ";" }),
  );
}
