import { expect, test } from "vitest";
import { attempt, fuzz, mangled } from "../../../../e2e/fuzz.testing.ts";
import { guessColumns } from "./columns.ts";
import { readStatement } from "./lines.ts";
import { parseSheet } from "./sheet.ts";

const IBAN = "DE89370400440532013000";
const STATEMENTS = [
  `Umsätze;Konto 1\r\n\r\nBuchungstag;IBAN;Betrag;Währung\r\n04.03.26;${IBAN};-1.234,50;EUR\r\nEndsaldo;;99,00;EUR\r\n`,
  `Date,IBAN,Reference,Paid out\n"04 Mar 2026, 9:15 AM",${IBAN},="0042","(£1,234.50)"\n3/25/2026,,x,7 DR`,
  `sep=|\n20260304|${IBAN}|1 234,50-\n25/03/2026|${IBAN}|7,00-`,
];

function read(text) {
  const sheet = parseSheet(text);
  const cells = sheet.rows.map((row) => row.cells);
  const { lines, setAside } = readStatement(sheet, guessColumns(sheet.header, cells), {});
  if (!lines) return;
  expect(lines.length + setAside.length, "rows that are accounted for").toBe(sheet.rows.length);
  expect(lines.filter(({ amount }) => !/^\d+\.\d+$/.test(amount))).toEqual([]);
}

test("any text is refused, asked about, or read with no row dropped", () => fuzz(mangled(...STATEMENTS), read));

test("a line of a million quoted cells is refused", () => {
  expect(() => read(`Date,Amount\n${'"a",'.repeat(1_000_000)}`)).toThrow("2000 quotation marks");
});

test("a cell of spaces is not searched for a time of day from each of them", async () => {
  const text = `Title${" ".repeat(200_000)}x,\nDate,Amount\n2026-03-04,1.50`;
  expect(await attempt(() => read(text))).toMatchObject({ isTaken: true });
});
