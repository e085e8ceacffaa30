import { z } from "zod";

export const COLUMNS = ["date", "direction", "currency", "amount", "account", "reference", "purpose"] as const;
export type Column = (typeof COLUMNS)[number];

/** Each one's place in the file, counting from 0. */
export type Columns = Partial<Record<Column, number>>;

const day = z.iso.date();

/** What the reader has chosen. Whatever is left out is read from the file, or asked for where the file does not say. */
export const choices = z.strictObject({
  columns: z.partialRecord(z.enum(COLUMNS), z.int().nonnegative()).optional(),
  dateOrder: z.enum(["day-first", "month-first"]).optional(),
  decimalMark: z.enum(["point", "comma"]).optional(),
  payments: z.enum(["negative", "positive", "all"]).optional(),
  from: day.optional(),
  to: day.optional(),
  query: z.string().optional(),
});
export type Choices = z.infer<typeof choices>;

/** What a file can leave open, with the cell that shows it. */
export interface Doubt {
  readonly about: "dateOrder" | "decimalMark" | "payments";
  readonly message: string;
}

export interface Cell {
  /** As a spreadsheet numbers it. */
  readonly row: number;
  readonly text: string;
}

export const quoted = ({ row, text }: Cell): string => `${JSON.stringify(text.slice(0, 40))} in row ${row}`;
