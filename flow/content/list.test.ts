import { expect, it } from "vitest";
import { parsePolicy } from "../policy/parse.ts";
import { editList } from "./edit-list.ts";
import { parseList } from "./list.ts";

const read = (columns, text) => parseList(parsePolicy(`list l: trusted public { ${columns} }`).sources.get("l"), text);
const COLUMNS = "iban: IBAN, trade_name: Text";
const IBAN = "DE89370400440532013000";

it.each([
  ["commas", `iban,trade_name\n${IBAN},"Müller, Sohn"`],
  ["semicolons, a byte-order mark and CRLF", `\uFEFFiban;trade_name\r\n${IBAN};Müller, Sohn\r\n`],
  ["tabs, and a quoted header after a byte-order mark", `\uFEFF"iban"\t"trade_name"\n${IBAN}\tMüller, Sohn`],
  ["a sep line", `sep=;\niban;trade_name\n${IBAN};Müller, Sohn`],
  ["titles and empty rows", `Suppliers, all, 2026\n;\niban;trade_name\n;\n\n${IBAN};Müller, Sohn\n ; \n`],
  ["other case, order and columns", "No; Trade Name ;IBAN\r1; Müller, Sohn ;de89 3704 0044 0532 0130 00"],
])("reads a list with %s", (_, text) => {
  expect(read(COLUMNS, text)).toEqual([{ iban: IBAN, trade_name: "Müller, Sohn" }]);
});

it("reads the euro sign of Excel's currency format", () => {
  expect(read("a: Amount, b: Amount", "a;b\n4.900,00 €;€12.50\n")).toEqual([{ a: "4900.00 EUR", b: "12.50 EUR" }]);
});

it("reads numbers, amounts and days in any spelling that has one reading", () => {
  const text = "a;b;c;d\n1.200,50 EUR;31.12.2026;Yes;1,5\nUSD 1,200.50;12/31/2026;0;\n;;;1.25E+03\n";
  expect(read("a: Amount, b: Date, c: Bool, d: Number", text)).toEqual([
    { a: "1200.50 EUR", b: "2026-12-31", c: true, d: 1.5 },
    { a: "1200.50 USD", b: "2026-12-31", c: false },
    { d: 1250 },
  ]);
});

it.each([
  [COLUMNS, `Title\niban,trade_name\n\nDE00370400440532013000,x`, /row 4, column "iban".*check digits/],
  [COLUMNS, `iban,name\n${IBAN},x`, /no header row with the column "trade_name"/],
  [COLUMNS, `iban,trade_name,IBAN\n`, /two columns named "iban"/],
  [COLUMNS, `iban,trade_name\n${IBAN},Müller, Sohn`, /more cells in row 2/],
  [COLUMNS, `iban,trade_name\n${IBAN},"Müller\n`, /quotation mark out of place in row 2/],
  ["day: Date", "day\n01/02/2026", /could mean 2026-02-01 or 2026-01-02/],
  ["most: Amount", "most\n1.200 EUR", /could mean 1.200 EUR or 1200 EUR/],
])("names the fault, case %#", (columns, text, cause) => {
  expect(() => read(columns, text)).toThrow(cause);
});

it("reads a long file as it reads a short one, and numbers its rows throughout", () => {
  const cells = Array.from({ length: 4500 }, (_, row) => (row % 7 === 0 ? `two\nlines, "${row}"` : `row ${row}`));
  const text = `a,b\r\n${cells.map((cell, row) => `${row},"${cell.replaceAll('"', '""')}"`).join("\r\n")}`;
  expect(read("a: Int, b: Text", text)).toEqual(cells.map((b, a) => ({ a, b })));
  expect(() => read("a: Int, b: Text", `${text}\nx,y`)).toThrow(/row 4502, column "a"/);
  expect(() => read("a: Int, b: Text", `${text}\n1,"y`)).toThrow(/quotation mark out of place in row 4502/);
});

it("edits rows in the file's own form, and leaves every other byte", () => {
  const source = parsePolicy("list l: trusted public { name: Text, share: Number }").sources.get("l");
  const text = 'Title\r\nShare;Note;Name\r\n1;x;"A\r\nB"\r\n\r\n2;kept;C\r\n3;y;D';
  const edited = editList(source, text, { removed: new Set([0]), added: [{ name: "E;F", share: 1.234 }] });
  expect(edited).toBe('Title\r\nShare;Note;Name\r\n\r\n2;kept;C\r\n3;y;D\r\n1.2340;;"E;F"\r\n');
  expect(parseList(source, edited).at(-1)).toEqual({ name: "E;F", share: 1.234 });
});
