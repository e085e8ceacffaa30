import { expect, test } from "vitest";
import { parseDataSubject } from "./identifiers.ts";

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
])("%s is found in %j", (identifier, content) => {
  expect(parseDataSubject([identifier]).isIn(content)).toBe(true);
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
