import { expect, test } from "vitest";
import { HeldKeys, MOST_CANDIDATES, PARTLY_INDEXED } from "./held-keys.ts";
import { listSearchKeys, parseSought } from "./keys.ts";

function index(...contents) {
  const held = new HeldKeys();
  for (const [place, content] of contents.entries()) held.add({ content, isDocument: false }, 1 << place);
  return held.take();
}

function finds(value, content) {
  const keys = index(content);
  expect(new Set(keys.keys())).toEqual(new Set([...listSearchKeys(content)].filter(Boolean)));
  return parseSought(value).keys.some((key) => keys.has(key));
}

test.each([
  ["DE89370400440532013000", "Pay to DE89 3704 0044 0532 0130 00 by Friday."],
  ["de89 3704 0044 0532 0130 00", { rows: [{ iban: "DE89370400440532013000" }] }],
  ["IBAN: DE89-3704-0044-0532-0130-00", "IBAN:de89\u00a03704\n0044 0532 0130 00."],
  ["DE89370400440532013000", "to DE89\u200b370400440532013000"],
  ["Mark@Example.org", "Write to <mark@example.org>, please."],
  ["mark@example.org", '{"to":"Hello\\nmark@example.org"}'],
  ["example.org", "Write to mark@example.org."],
  ["https://example.org/pay?id=7", "See [this](http://EXAMPLE.org/pay?id=7)."],
  ["www.example.org", "See https://example.org/pay."],
  ["163.com", "Write to us at 163.com."],
  ["10.0.0.1", "See http://10.0.0.1/pay."],
  ["120 EUR", "Total due: 120.00 EUR."],
  ["120.00 EUR", { amount: { value: "120", currency: "EUR" } }],
  ["no-2291", "inbox/NO-2291.pdf"],
  ["  please PAY\nthe invoice", "Please pay the invoice"],
  ["Lunch at noon", "- subject: 'Lunch at noon'\n  read: true"],
])("%j is found in %j", (value, content) => expect(finds(value, content)).toBe(true));

test.each([
  ["mark@example.org", "denmark@example.org"],
  ["mark@example.org", "mark@example.org.evil.com"],
  ["example.org", "https://example.org.evil.com/"],
  ["120.00 EUR", "1120.00 EUR"],
  ["120.00 EUR", "1,120.00 EUR"],
  ["NO-229", "NO-2291"],
  ["pay the", "Please pay the invoice"],
])("%j is not found in %j", (value, content) => expect(finds(value, content)).toBe(false));

test.each(["ab12 ", "a.b ", "x@y.org ", "word: text\n"])("4 MiB of %j is indexed in part, and says so", (piece) => {
  const keys = new Set(index(piece.repeat(2 ** 22 / piece.length)).keys());
  expect(keys).toContain(PARTLY_INDEXED);
  expect(keys.size).toBeLessThan(MOST_CANDIDATES);
});

test("an event gets only the keys within its own bound, whatever its neighbours hold", () => {
  const note = "Pay NO-2291";
  const keys = index([...Array(MOST_CANDIDATES - 1).fill(true), note], note, { note });
  expect(Object.fromEntries(keys)).toEqual({
    "text pay no-2291": 0b111,
    "text no-2291": 0b110,
    "text note": 0b100,
    [PARTLY_INDEXED]: 0b001,
  });
});

test.each([10, MOST_CANDIDATES])("a text of %i rows gets the same keys when it is read in turns", async (rows) => {
  const content = Array.from({ length: rows }, (_, n) => `INV-${1000 + n},a${n}@example.org,${n}.50 EUR`).join("\n");
  const held = new HeldKeys();
  let turns = 0;
  await held.readAhead(content, { isOver: true, pass: async () => void turns++ });
  held.add({ content, isDocument: false }, 1);
  expect(held.take()).toEqual(index(content));
  expect(turns).toBeGreaterThanOrEqual(rows);
});
