import { Refusal } from "../../../../flow/refusal.ts";
import { detectDateOrder, isDay, parseDay } from "./days.ts";
import { type Cell, type Choices, type Column, type Columns, type Doubt, quoted } from "./request.ts";
import type { Sheet, SheetRow } from "./sheet.ts";
import { detectDecimalMark, parseSum } from "./sums.ts";

/** One payment, as the bank booked it. */
export interface Line {
  readonly row: number;
  readonly day: string | null;
  readonly amount: string;
  readonly currency: string | null;
  readonly account: string;
  readonly reference: string;
  readonly purpose: string;
}

/** A row that is not compared. Each is listed, so that none drops out unseen. */
export interface SetAside {
  readonly row: number;
  readonly why: "money in" | "no amount" | "total or note";
  readonly text: string;
}

export interface Statement {
  readonly lines: readonly Line[];
  readonly setAside: readonly SetAside[];
  /** How the file was read, whether that was chosen or the file itself settled it. */
  readonly readAs: { readonly [Name in Doubt["about"]]: NonNullable<Choices[Name]> };
}

const DEBIT = /^(?:d|dr|dbit|debit|s|soll|af|-)$/i;
const LONGEST_CELL = 300;

/** With both signs in a file, it cannot say which are the payments: a card statement has them positive. */
function paymentsAmong(sums: readonly { isNegative: boolean }[], hasDirection: boolean): "negative" | "all" | Doubt {
  if (hasDirection) return "negative";
  const negative = sums.filter(({ isNegative }) => isNegative).length;
  if (negative === 0 || negative === sums.length) return "all";
  return {
    about: "payments",
    message: `Of its amounts, ${negative} are negative and ${sums.length - negative} positive.`,
  };
}

export function readStatement({ header, rows }: Sheet, columns: Columns, chosen: Choices): Statement | Doubt {
  if (columns.amount === undefined) throw new Refusal("invalid", "Choose the column that holds the amount.");
  const asWritten = ({ cells }: SheetRow, column: Column) =>
    (cells[columns[column] ?? -1] ?? "").slice(0, LONGEST_CELL);
  const textOf = (row: SheetRow, column: Column) => asWritten(row, column).normalize("NFKC");
  const cellOf = (row: SheetRow, column: Column): Cell => ({ row: row.row, text: textOf(row, column) });
  const fault = (row: SheetRow, column: Column, cause: string) =>
    new Refusal("invalid", `In the column "${header[columns[column] ?? 0]}", ${quoted(cellOf(row, column))} ${cause}.`);

  const setAside: SetAside[] = [];
  function leaveOut({ row, cells }: SheetRow, why: SetAside["why"]): [] {
    setAside.push({ row, why, text: cells.filter(Boolean).join(" · ").slice(0, LONGEST_CELL) });
    return [];
  }
  const booked = rows.flatMap((row) => {
    if (textOf(row, "amount") === "") return leaveOut(row, "no amount");
    const isUndated = columns.date !== undefined && !isDay(textOf(row, "date")) && !/^\d/.test(textOf(row, "date"));
    return isUndated && !/\d/.test(textOf(row, "account") + textOf(row, "reference"))
      ? leaveOut(row, "total or note")
      : row;
  });

  const decimalMark = chosen.decimalMark ?? detectDecimalMark(booked.map((row) => cellOf(row, "amount")));
  if (typeof decimalMark !== "string") return decimalMark;
  const dateOrder = chosen.dateOrder ?? detectDateOrder(booked.map((row) => cellOf(row, "date")));
  if (typeof dateOrder !== "string") return dateOrder;

  const hasDirection = columns.direction !== undefined;
  const sums = booked.flatMap((row) => {
    const sum = parseSum(textOf(row, "amount"), decimalMark);
    if (!sum) throw fault(row, "amount", `is not an amount with a decimal ${decimalMark}`);
    if (Number(sum.value) === 0) return leaveOut(row, "no amount");
    return { ...sum, row, isNegative: hasDirection ? DEBIT.test(textOf(row, "direction")) : sum.isNegative };
  });
  const payments = chosen.payments ?? paymentsAmong(sums, hasDirection);
  if (typeof payments === "object") return payments;

  const lines = sums.flatMap(({ row, value, currency, isNegative }): Line[] => {
    if (payments !== "all" && isNegative !== (payments === "negative")) return leaveOut(row, "money in");
    const written = textOf(row, "date");
    const day = written === "" ? null : parseDay(written, dateOrder);
    if (day === undefined)
      throw fault(
        row,
        "date",
        `is not a date${isDay(written) ? ` in the order ${dateOrder}` : ", such as 2026-12-31"}`,
      );
    const named = textOf(row, "currency").toUpperCase().replace("€", "EUR").replace("£", "GBP").replace(/[.$]$/, "");
    if (!/^(?:[A-Z]{3})?$/.test(named)) throw fault(row, "currency", "is not a currency's code, such as EUR");
    return [
      {
        row: row.row,
        day,
        amount: value,
        currency: named || (currency ?? null),
        account: asWritten(row, "account"),
        reference: asWritten(row, "reference"),
        purpose: asWritten(row, "purpose"),
      },
    ];
  });
  return { lines, setAside: setAside.sort((a, b) => a.row - b.row), readAs: { dateOrder, decimalMark, payments } };
}
