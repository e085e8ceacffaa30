import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SHARED, withoutShared } from "../../../e2e/shared.testing.ts";
import { zipOf } from "../../../evidence/archive/zip.testing.ts";
import { parseList } from "../../../flow/content/list.ts";
import { parsePolicy } from "../../../flow/policy/parse.ts";
import { readListFile } from "./list-file.ts";

async function read(columns, bytes) {
  const source = parsePolicy(`list payees: trusted public { ${columns} }`).sources.get("payees");
  return parseList(source, await readListFile(source, bytes));
}

/** A cell is a text, a number, or its own XML. Style 1 is a date. */
function workbook(sheets) {
  const cell = (value, place) =>
    value?.xml?.replace("<c", `<c r="${place}"`) ??
    (typeof value === "number"
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`);
  const row = (cells, at) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, "ABCDEF"[column] + (at + 1))).join("")}</row>`;
  const names = Object.keys(sheets);
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  return zipOf({
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, at) => `<Relationship Id="r${at}" Type="${type}/worksheet" Target="worksheets/sheet${at}.xml"/>`).join("")}<Relationship Id="s" Type="${type}/styles" Target="styles.xml"/></Relationships>`,
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/worksheets/sheet${at}.xml`,
        `<worksheet><sheetData>${sheets[name].map(row).join("")}</sheetData></worksheet>`,
      ]),
    ),
  });
}

test.skipIf(withoutShared)("reads one list from each form that Excel saves it in", async () => {
  const folder = join(SHARED, "cases/lists");
  expect(readdirSync(folder).length).toBeGreaterThan(3);
  for (const file of readdirSync(folder)) {
    expect(await read("iban: IBAN, name: Text, phone: Text", readFileSync(join(folder, file))), file).toEqual([
      { iban: "DE89370400440532013000", name: "Müller Papier", phone: "+49 30 23125 100" },
      { iban: "FR1420041010050500013M02606", name: "Atelier Brume", phone: "+33 1 99 00 12 34" },
    ]);
  }
});

const TEXT = "name\r\nŠkoda’s Œuvre €\r\n";
test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from("name\r\n\x8Akoda\x92s \x8Cuvre \x80\r\n", "latin1")],
])("reads %s", async (_, bytes) => {
  expect(await read("name: Text", bytes)).toEqual([{ name: "Škoda’s Œuvre €" }]);
});

test("reads a workbook's numbers, days and truths from the sheet that has the columns", async () => {
  const [day, yes] = [{ xml: '<c s="1"><v>46387</v></c>' }, { xml: '<c t="b"><v>1</v></c>' }];
  const file = await workbook({
    Notes: [["Read me"]],
    Data: [["All payees"], [], ["Share", "Code", "Since", "Active", "Sum"], [1.234, 1.234, day, yes, 0.1 + 0.2]],
  });
  expect(await read("share: Number, code: Text, since: Date, active: Bool, sum: Number", file)).toEqual([
    { share: 1.234, code: "1.234", since: "2026-12-31", active: true, sum: 0.3 },
  ]);
});

test.each([
  [
    "two sheets that fit",
    () => workbook({ A: [["id"], [1]], B: [["id"], [2]] }),
    /sheets "A" and "B".*Name one "payees"/,
  ],
  ["an id that Excel has rounded", () => workbook({ A: [["id"], [1234567890123450]] }), /row 2, column "id"/],
  ["a formula's error", () => workbook({ A: [["id"], [1], [{ xml: '<c t="e"><v>#N/A</v></c>' }]] }), /row 3.*#N\/A/],
  ["a zip that is no workbook", () => zipOf({ "a.txt": "id" }), /no Excel workbook/],
  ["half a workbook", async () => (await workbook({ A: [["id"]] })).subarray(0, 200), /damaged/],
  ["an old workbook", () => Buffer.from("d0cf11e0a1b11ae1", "hex"), /old Excel workbook, or has a password/],
])("names the cause for %s", async (_, make, cause) => {
  await expect(read("id: Int", await make())).rejects.toThrow(cause);
});
