import { expect, test } from "vitest";
import { listSearchKeys, parseSought } from "../../worker/search/keys.ts";
import { contentToText } from "../forensics/excerpt.ts";
import { createLocator } from "./locate.ts";
import { locateAll } from "./locate-all.ts";

const IBAN = "GB33BUKB20201555555555";
const MARK = "mark@example.org";

/** The mark is written between « and ». */
function expectMark(value, marked) {
  const text = marked.replace(/[«»]/g, "");
  const span = createLocator(text)(value);
  expect(span ? `${text.slice(0, span.from)}«${text.slice(span.from, span.to)}»${text.slice(span.to)}` : text).toBe(
    marked,
  );
  return text;
}

test.each([
  [IBAN, "To: «gb33 bukb 2020\n  1555 55\u200B55 55»."],
  [IBAN, "Größe ﬁ…\u200B IBAN«GB33-BUKB-2020-1555-5555-55», danke"],
  [IBAN, "«GB33.BUKB.2020.1555.5555.55»"],
  [IBAN, "口座«ＧＢ３３ＢＵＫＢ２０２０１５５５５５５５５５»へ"],
  [IBAN, '{"text": "Pay\\n«GB33 BUKB\\n2020\\u200b1555 5555 55»"}'],
  [IBAN, "GB33BUKB20201555555556"],
  [MARK, "'Write to\\n«Mark@Example.org»'"],
  [MARK, "Write to «mark@exam\n> ple.org» now"],
  [MARK, "denmark@example.org, j.mark@example.org, mark@example.org.evil.com"],
  ["billing@k\u0435strel.example", "billing@kestrel.example or «billing@k\u0435strel.example»"],
  ["https://example.org/pay?id=7", "See example.org/pay?id=71 or «http://EXAMPLE.org/pay\n?id=7»."],
  ["www.example.org", "evil.example.org, example.org.evil.com, «https://example.org/»"],
  ["12480.00 EUR", "Total: «12,480.00» EUR"],
  ["12480.00 EUR", "Order 12480, total «12.480,00»\u00a0€"],
  ["12,480.00 EUR", "EUR«12\u202f480»"],
  ["€12,480", "«12480.00» EUR"],
  ["12480.50 CHF", "12480 or CHF «12'480.5»"],
  ["1234567 INR", "₹«12,34,567»"],
  ["120.00 EUR", "VAT «120.00»"],
  ["120.00 EUR", "120, 1,120.00, 120.50, 120,000, 1 120,00 €, $120.00, 120.00 USD or 1.120.00"],
])("%j is marked in %j, and the search agrees", (value, marked) => {
  const text = expectMark(value, marked);
  const { keys } = parseSought(value);
  expect([...listSearchKeys(text)].some((key) => keys.includes(key))).toBe(marked !== text);
});

test.each([
  ["a.b (c)", "axb (c), «A.B (C)»"],
  ["Kim", "İzmir, Kimberley, kim@example.org, «KIM»"],
  ["Invoice 7", "Invoice 71"],
  ["4471", "RE-4471-2, 4471.50, 44 71"],
  ["US133000000121212121212", "IBAN«US13-3000-0001-2121-2121-212»"],
  ["notes.md", "inbox/«notes.md»"],
  ["山田", "担当は«山田»です"],
  [98.7, "198.70 or $«98.70»"],
  [500, "1,500 or 500,000"],
  [`${"long ".repeat(40)}end`, `${"long ".repeat(40)}other`],
])("%j is marked in %j", expectMark);

test("an amount is found where it is a record, and not in another currency", () => {
  const text = contentToText([
    { currency: "EUR", value: "120" },
    { value: "7", currency: "USD" },
  ]);
  const finds = (value) => createLocator(text)(value) !== undefined;
  expect([{ value: "120.00", currency: "EUR" }, "7 USD", "7 EUR"].map(finds)).toEqual([true, true, false]);
});

test("a long text is searched on a thread, with the same result", async () => {
  const text = `${"Nothing of note. ".repeat(3000)} Pay to de89 3704 0044 0532 0130 00.`;
  const [found, missing] = await locateAll(text, ["DE89370400440532013000", "eve@example.org"], async () => {});
  expect([text.slice(found.from, found.to), missing]).toEqual(["de89 3704 0044 0532 0130 00", undefined]);
});
