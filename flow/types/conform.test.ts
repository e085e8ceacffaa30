import { describe, expect, it } from "vitest";
import { parseType } from "../policy/parse.ts";
import { addAmounts, multiplyAmount, parseAmount, subtractAmounts } from "./amount.ts";
import { bitsFor, capacityInBits } from "./capacity.ts";
import { compareAs } from "./compare.ts";
import { conform } from "./conform.ts";
import { describeType } from "./describe.ts";

describe("conform", () => {
  it.each([
    ["IBAN", " de89 3704 0044\u00a00532 0130 00", "DE89370400440532013000"],
    ["Amount", "eur 120.50", "120.50 EUR"],
    ["Amount", { value: "0.10", currency: "chf" }, { value: "0.10", currency: "CHF" }],
    ["Date", "2024-02-29", "2024-02-29"],
    ["Email", "Ines.O'Hara@Example.ORG", "ines.o'hara@example.org"],
    ["Email", "a@ex\u0430mple.org", "a@xn--exmple-4nf.org"],
    ["URL", "HTTPS://Example.org:443/a/../b?c", "https://example.org/b?c"],
    ["URL", "www.Example.org", "www.example.org"],
    ["URL", "example.org:8080/a", "example.org:8080/a"],
    ["Text(2)", "😀😀", "😀😀"],
    ["Int(-1..1)", -1, -1],
    ["List(Email, 2)", ["A@b.org"], ["a@b.org"]],
    ["{ a: Bool, b?: Int }", { a: false, b: null }, { a: false }],
    ["Json", null, null],
  ])("gives the normal form of %s %j, which is its own", (type, content, normal) => {
    expect(conform(parseType(type), content)).toEqual(normal);
    expect(conform(parseType(type), normal)).toEqual(normal);
  });

  it.each([
    ["IBAN", ["DE89370400440532013001", "DE5137040044053201300", "UK12345678901234567890", 5]],
    ["Amount", [120, "120", "-1.00 EUR", "1e3 EUR", "1,50 EUR", "1 EURO", { value: 1.5, currency: "EUR" }]],
    ["Amount", [{ value: "1", currency: "EUR", note: "x" }]],
    ["Date", ["2023-02-29", "2024-13-01", "2024-04-31", "31.12.2024", "2024-01-01T00:00"]],
    ["Email", ["a@b", "a@b.org, c@d.org", "A <a@b.org>", "a@b.org\nBcc: c@d.org", "c%d.org@b.org", "a@1.2.3.4"]],
    ["URL", ["https://a.org@b.org", "https://a.org\\@b.org", "https://a.org\t.b.org", "https:///a.org", "//a.org"]],
    ["URL", ["javascript:a.b()", "file:///etc/a.b", "ftp://a.org", "a@b.org", "word", "1.5", ""]],
    ["Text(2)", ["abc", 1, null]],
    ["Int(0..9)", [10, -1, 1.5, "1"]],
    ["Int", [2 ** 53]],
    ["Number", ["1", null]],
    ["Bool", ["true", 0]],
    ["Enum(a, b)", ["A", "c"]],
    ["List(Int, 2)", [[1, 2, 3], [1, "2"], 1]],
    ["{ a: Bool }", [{}, { a: true, b: 1 }, [], JSON.parse('{"a":true,"__proto__":1}')]],
    ["{ constructor: Json }", [{}]],
  ])("refuses what is not %s", (type, contents) => {
    expect(contents.filter((content) => conform(parseType(type), content) !== undefined)).toEqual([]);
  });
});

it.each([
  ["Bool", 1],
  ["Enum(a)", 0],
  ['Enum(a, "b c", d)', 2],
  ["Int(0..65535)", 16],
  ["Int(0..65536)", 17],
  ["{ a: Enum(x, y, z), b?: Bool }", 4],
  ["Int(0..)", undefined],
  ["Text(1)", undefined],
  ["List(Bool, 2)", undefined],
])("%s carries %s bits, and is described as it was written", (type, bits) => {
  expect(capacityInBits(parseType(type))).toBe(bits);
  expect(describeType(parseType(type))).toBe(type);
});

it("rounds bits up", () => {
  expect([0, 1, 2, 3, 4, 5, 2 ** 50 + 1].map(bitsFor)).toEqual([0, 0, 1, 2, 2, 3, 51]);
});

it("calculates with amounts exactly, and never across currencies or below zero", () => {
  const [tenth, fifth, dollar] = ["0.10 EUR", "0.20 EUR", "1 USD"].map(parseAmount);
  expect(addAmounts(tenth, fifth).value).toBe("0.30");
  expect(multiplyAmount(tenth, "1.19").value).toBe("0.119");
  expect(subtractAmounts(fifth, tenth).value).toBe("0.10");
  expect(subtractAmounts(tenth, fifth)).toBeUndefined();
  expect(addAmounts(tenth, dollar)).toBeUndefined();
  expect(compareAs({ kind: "Amount" }, "9007199254740993 EUR", "9007199254740992.00 EUR")).toBe(1);
  expect(compareAs({ kind: "Int" }, 9, 10)).toBe(-1);
});
