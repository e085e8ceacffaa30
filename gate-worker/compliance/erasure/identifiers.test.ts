import fc from "fast-check";
import { expect, test } from "vitest";
import { listKeys, parseDataSubject } from "./identifiers.ts";

function isLedTo({ clues }, content) {
  const keys = new Set(listKeys(content));
  return clues.some((clauses) => clauses.every((clause) => clause.some((key) => keys.has(key))));
}

test.each([
  ["Jörg Weiß", "Herr JÖRG WEISS schreibt"],
  ["jorg weiss", "Jo\u0308rg\n  Weiß"],
  ["Jörg Weiß", "Weiß, Jörg"],
  ["Jörg Weiß", '{"name": "J\\u00f6rg Wei\\u00df"}'],
  ["Jörg Weiß", "https://example.com/?q=J%C3%B6rg%20Wei%C3%9F"],
  ["Jörg Weiß", { first_name: "Jörg", last_name: "Weiß" }],
  ["Jörg Weiß", { note: "Dear\nJö\u200brg Weiß" }],
  ["Tom Berg", "C:\\files\\tom_berg.pdf"],
  ["Νίκος Παπαδάκης", "ΝΙΚΟΣ ΠΑΠΑΔΑΚΗΣ"],
  ["ada+x@example.com", "Write to <ADA+x@example.com>."],
  ["DE89 3704 0044 0532 0130 00", "iban=de89370400440532013000;"],
  ["+49 30 23125100", "+49 (30) 231 25-100"],
  ["4711", { customer: 4711 }],
  ["Hauptstraße 5, Musterstadt", "HAUPT-STRASSE 5 Muster stadt"],
  ["Maria del Carmen Ruiz", "ruiz.MariaDel Carmen"],
  ["山田 太郎", "様：山田太郎、"],
])("%s is found in %j", (identifier, content) => {
  expect(parseDataSubject([identifier]).isIn(content)).toBe(true);
  expect(isLedTo(parseDataSubject([identifier]), content)).toBe(true);
});

test("the index's keys lead to all content that an identifier matches", () => {
  const letter = fc.constantFrom(..."abeßñΣ𝒜𐐀山٣ﬁ½0127", "name");
  const gap = fc.constantFrom(
    "",
    "",
    "",
    " ",
    "-",
    ", ",
    "@",
    ".",
    "_",
    "\n",
    "\u200b",
    "%20",
    "\\n",
    '","last_name":"',
  );
  const pieces = fc.array(fc.tuple(letter, fc.constantFrom("", "", "", " ", "@", ".")), {
    minLength: 3,
    maxLength: 16,
    size: "max",
  });
  // Many texts for each identifier, since its pattern is slow to compile.
  const gaps = fc.array(fc.option(gap, { freq: 2 }), { maxLength: 16 });
  const texts = fc.array(fc.tuple(gaps, fc.string(), fc.string(), fc.boolean()), { minLength: 100, maxLength: 100 });
  let matches = 0;
  const property = fc.property(pieces, texts, (parts, variants) => {
    const identifier = parts.flat().join("");
    const subject = parseDataSubject([identifier]);
    for (const [others, before, after, isRecord] of variants) {
      const text = `${before} ${parts.map(([letter, gap], at) => letter + (others[at] ?? gap)).join("")} ${after}`;
      const content = isRecord ? { text } : text;
      if (!subject.isIn(content)) continue;
      matches += 1;
      expect(isLedTo(subject, content)).toBe(true);
    }
  });
  const numRuns = Number(process.env.FUZZ_RUNS ?? 6);
  fc.assert(property, { numRuns, seed: 22 });
  expect(matches).toBeGreaterThan(10 * numRuns);
});

test.each([
  ["Ann", "Annual planning"],
  ["Tom Berg", "Tom Berger"],
  ["ada@example.com", "nevada@example.com, jo.ada@example.com, ada@example.com.au"],
  ["4711", "47.11 EUR, or 147110"],
  ["a.c.e", "abcde"],
])("%s is not found in %j", (identifier, content) => {
  expect(parseDataSubject([identifier]).isIn(content)).toBe(false);
});

test.each([[[]], [[" "]], [["Al"]], [["..."]], [["x".repeat(257)]]])("%j is refused", (identifiers) => {
  expect(() => parseDataSubject(identifiers)).toThrow(/identifier/);
});
