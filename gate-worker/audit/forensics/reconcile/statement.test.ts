import { expect, test } from "vitest";
import { guessColumns } from "./columns.ts";
import { readStatement } from "./lines.ts";
import { parseSheet } from "./sheet.ts";

function read(text, chosen = {}) {
  const sheet = parseSheet(text);
  const cells = sheet.rows.map((row) => row.cells);
  return readStatement(sheet, guessColumns(sheet.header, cells), chosen);
}

const A = "DE89370400440532013000";
const B = "GB33BUKB20201555555555";

test.each([
  ["plain", `Date,IBAN,Amount\n2026-03-04,${A},1234.50\n2026-03-25,${B},7.00`],
  [
    "German, with a title, its own account and a balance",
    `\uFEFFUmsätze;Konto 1\r\nZeitraum;01.03.2026 - 31.03.2026\r\n\r\nAuftragskonto;Buchungstag;Kontonummer/IBAN;Betrag;Währung\r\n${B};04.03.26;${A};-1.234,50;EUR\r\n${B};25.03.26;${B};-7,00;EUR\r\nEndsaldo;;;99,00;EUR\r\n`,
  ],
  ["American", `Posting Date\tIBAN\tAmount\n3/4/2026 9:15 AM\t${A}\t($1,234.50)\n3/25/2026\t${B}\t($7)`],
  [
    "British, in two columns",
    `Date,IBAN,Paid in,Paid out\n04 Mar 2026,${A},,"£1,234.50"\n05-Mar-26,,80.00,\n25-Mar-26,${B},,7`,
  ],
  [
    "Dutch, with a mark",
    `Datum;Tegenrekening;Af Bij;Bedrag (EUR)\n20260304;${A};Af;1234,50\n20260305;${A};Bij;3,00\n20260325;${B};Af;7,00`,
  ],
  ["in full-width forms", `Date,IBAN,Amount,Currency\n2026-03-04,${A},１２３４．５０,ＥＵＲ\n2026-03-25,${B},7,eur.`],
  ["without a header", `04/03/2026|${A}|1 234,50-\n25/03/2026|${B}|7,00-`],
  ["with unknown headers", `sep=;\nKiedy;Komu;Ile\n2026/03/04;${A};EUR 1'234.50\n\n2026/03/25;${B};EUR 7.00`],
])("a statement is read the same when it is %s", (_, text) => {
  expect(read(text).lines).toMatchObject([
    { day: "2026-03-04", account: A, amount: "1234.50" },
    { day: "2026-03-25", account: B, amount: "7.00" },
  ]);
});

test("a line's texts stay as the bank wrote them", () => {
  expect(read("Amount,Reference,Purpose\n1.50,№ 1,Rent of 19 m²").lines).toMatchObject([
    { reference: "№ 1", purpose: "Rent of 19 m²" },
  ]);
});

test.each([
  ["Date,Amount\n03/04/2026,1.50", "dateOrder", "month-first", { day: "2026-03-04" }],
  ["Date;Amount\n2026-03-04;1.234", "decimalMark", "comma", { amount: "1234.00" }],
  ["Date,Amount\n2026-03-04,5.00\n2026-03-04,-6.00", "payments", "negative", { amount: "6.00" }],
])("%j is asked about, and read as chosen", (text, about, choice, line) => {
  expect(read(text)).toMatchObject({ about });
  expect(read(text, { [about]: choice }).lines).toMatchObject([line]);
});

test.each([
  ["Date,Amount\n25/03/2026,1.50\n03/26/2026,1.50", '"03/26/2026" in row 3 is not a date in the order day-first'],
  ["Date;Amount\n2026-03-04;1,50\n2026-03-04;2.50", '"2.50" in row 3 is not an amount with a decimal comma'],
  ["Date,Amount\n2026-03-04,1,50", "more cells in row 2"],
  ['Date,Amount\n2026-03-04,"1.50', "quotation mark"],
  ["Amount,Currency\n1.50,Dollars", "is not a currency's code"],
  ["Date,Amount\n", "no lines"],
  ["PK\u0003\u0004\0\0", "save it as CSV UTF-8"],
  ["", "has no table"],
])("%j is refused by its cause", (text, cause) => expect(() => read(text)).toThrow(cause));
