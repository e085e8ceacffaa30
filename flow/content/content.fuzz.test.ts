import { expect, test } from "vitest";
import { fuzz, mangled } from "../../e2e/fuzz.testing.ts";
import { parsePolicy } from "../policy/parse.ts";
import { conform } from "../types/conform.ts";
import { linksIn } from "./links.ts";
import { parseList } from "./list.ts";
import { parseContent } from "./parse.ts";

const IBAN = "DE89 3704 0044 0532 0130 00";

test("a list's file is read or refused", () => {
  const fields = "iban: IBAN, limit: Amount, since: Date, mail: Email, site: URL, count: Int, open: Bool";
  const list = parsePolicy(`list payees: trusted internal { ${fields} }`).sources.get("payees");
  const file = `sep=;\nPayees\nIBAN;Limit;Since;Mail;Site;Count;Open\r\n${IBAN};"1.200,50 EUR";31.12.2026;a@b.example;https://b.example/c;1 200;yes\n`;
  return fuzz(mangled(file), (text) => parseList(list, text));
});

test.each([
  ["yaml", "- &a { id: 1, to: [x, 'y'] }\n- *a\n- ? k\n  : |\n    text\n  <<: *a\n"],
  ["json", '[{"id": 1.5e3, "to": ["x", null], "s": "\\u00e9"}]'],
])("a tool's %s is parsed or left alone", (format, sample) =>
  fuzz(mangled(sample), (text) => JSON.stringify(parseContent(format, text))),
);

test.each([
  ["IBAN", IBAN],
  ["Amount", "1200.50 EUR"],
  ["Date", "2026-12-31"],
  ["Email", "Ada.Roth+x@Mail.Example.org"],
  ["URL", "https://www.Example.org:8443/a/../b?q=%41#c"],
])("the normal form of any %s is its own normal form", (kind, sample) =>
  fuzz(mangled(sample), (text) => {
    const normal = conform({ kind }, text);
    if (normal !== undefined) expect(conform({ kind }, normal)).toBe(normal);
  }),
);

test("the links of any text are found", () =>
  fuzz(mangled('See [this](https://a.example/b_(c)), www.d.org, <a href="//e">f@g.org</a> or 192.0.2.1:80.'), linksIn));

test("an address that is too long once it is escaped is no URL", () => {
  expect(conform({ kind: "URL" }, `https://example.org/${"ß".repeat(2000)}`)).toBeUndefined();
});
