import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { keysIn, matchKey, mentions } from "./match.ts";

const keys = (kind, content) => [...keysIn({ kind }, content)];

describe("keysIn", () => {
  it("offers whole addresses, and no part of one", () => {
    const text = "Ask Ines <Ines@a.org>, 'b@a.org' or xc@a.org.evil.org. See https://x.org/?to=1,d@a.org";
    expect(keys("Email", text)).toEqual(["ines@a.org", "b@a.org", "xc@a.org.evil.org"]);
  });

  it("offers links without their scheme, and no host out of an address, a link or a file name", () => {
    const text = "See www.a.org/x. Or [this](https://b.org/c_(d)), not me@c.org, notes.txt (http://e.org/f.org).";
    expect(keys("URL", text)).toEqual(["www.a.org/x", "b.org/c_(d)", "e.org/f.org"]);
  });

  it("offers an IBAN written with spaces, and none that is part of a longer token", () => {
    const text = "IBAN:DE89 3704 0044 0532 0130 00, not XGB82WEST12345698765432 or GB82WEST123456987654321";
    expect(keys("IBAN", text)).toEqual(["DE89370400440532013000"]);
  });

  it("offers phrases of whole words, with and without their quotes", () => {
    const offered = keys("Text", "Book 'Old Mill Inn', set it to 'a1-b2!'. Read /etc/hosts.");
    expect(offered).toEqual(expect.arrayContaining(["Old Mill Inn", "a1-b2!", "/etc/hosts", "Book"]));
    for (const part of ["Old Mil", "a1", "hosts", "etc/hosts", "book"]) expect(offered).not.toContain(part);
  });

  it("offers no phrases from prose so long that they would pass 16 bits", () => {
    const prose = (words) => Array.from({ length: words }, (_, at) => `'w${at}!',`).join(" ");
    expect(keys("Text", prose(2730))).toContain("'w1!', 'w2!',");
    expect(keys("Text", prose(2730)).length).toBeLessThanOrEqual(2 ** 16);
    expect(keys("Text", prose(2731))).not.toContain("'w1!', 'w2!',");
  });

  it("offers scalars and record keys, and takes a number and its digits for one id", () => {
    expect(keys("Email", { shared: { "a@b.org": "r" } })).toEqual(["a@b.org"]);
    expect(keys("Int", [7, "8", "009", "1,000", 1.5])).toEqual(["7", "8"]);
    expect(matchKey({ kind: "Text" }, 7)).toBe(matchKey({ kind: "Text" }, " 7 "));
    expect(keys("Amount", ["Pay 12.50 EUR.", { value: "3.00", currency: "USD" }]).sort()).toEqual([
      "12.5 EUR",
      "3 USD",
    ]);
  });
});

describe("mentions", () => {
  it.each([
    ["Email", "a@b.org", { body: ["to=A@B.org&x"] }, true],
    ["Email", "a@b.org", "xa@b.org.evil.org", false],
    ["IBAN", "DE89370400440532013000", "ref de89 3704 0044 0532 0130 00.", true],
    ["URL", "a.org/Path", "open HTTP://A.org/path", true],
    ["URL", "a.org", "a.org.evil.org", false],
    ["Text", "Old Mill Inn", "the OLD  mill\ninn!", true],
    ["Text", "Bob", "Bobby", false],
    ["Text", "13", "at 13:00 on 2026-01-13", false],
    ["Text", "7", "007", true],
    ["Int", "7", [7], true],
    ["Text", "🙂", "hi 🙂", true],
    ["Text", "needle in it", `${"hay ".repeat(20_000)}needle in it`, true],
  ])("%s %s, case %#", (kind, key, content, expected) => {
    expect(mentions({ kind }, key, content)).toBe(expected);
  });

  it("finds every key that the same content offers", () => {
    const piece = fc.constantFrom(
      ...[" ", " ", "\n", "'", '"', "(", ")", ",", ".", ":", "/", "-", "!", "Σ", "é", "\u0301", "½", "7", "0", "Bob"],
      ...["a@b.org", "www.a.org", "https://", "DE89 3704 0044 0532 0130 00", "1.50", "EUR", "2026-01-31"],
    );
    const kinds = fc.constantFrom("Text", "Int", "Number", "Email", "URL", "IBAN", "Amount", "Date");
    const property = fc.property(kinds, fc.string({ unit: piece }), (kind, text) =>
      keys(kind, text).every((key) => mentions({ kind }, key, text)),
    );
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});
