import { expect, test } from "vitest";
import { fuzz, mangled } from "../../e2e/fuzz.testing.ts";
import { describeType } from "../types/describe.ts";
import { parsePolicy, parseType } from "./parse.ts";
import { CONTROLS, EVERYTHING, PAYMENTS } from "./policies.testing.ts";

const CONDITIONS = `tool post(to: Email, page: URL, n: Int(0..9), day: Date, text: Text)
allow any -> post.* when (n >= 1 and not (n == 5 or text in ["a", "b"])) and day < "2027-01-01" and no links in text
`;

const TOTALS = `limit sum of pay.payout.amount to 20000.00 EUR per 24h by payout.iban
once pay by payout.iban, invoice within 400d
require read_doc before pay with id == order
`;

test("any text is a policy, or has problems that point into it", () =>
  fuzz(
    mangled(PAYMENTS, EVERYTHING, CONDITIONS, CONTROLS + TOTALS),
    (text) => {
      try {
        parsePolicy(text);
      } catch (error) {
        const lines = text.split(/\r\n?|\n/);
        const isAstray = ({ line, column, hint }) => !(column <= lines[line - 1].length + 1) || hint === "";
        expect(error.problems?.filter(isAstray) ?? []).toEqual([]);
        throw error;
      }
    },
    3,
  ));

test("a type that is taken is described as the same type", () =>
  fuzz(mangled('{ a: List(Enum(on, "off now"), 3), b?: Int(-1..5), "c d": Text(9) }', "IBAN"), (text) => {
    const type = parseType(text);
    expect(parseType(describeType(type))).toEqual(type);
  }));

const many = (count, one, between = ",") => Array.from({ length: count }, (_, at) => one(at)).join(between);
const TOOLS = many(250, (at) => `tool t${at}(a: Text)\n`, "");
const TARGETS = many(250, (at) => `t${at}.a`);

test.each([
  ["tools by values", `${TOOLS}allow any -> ${TARGETS} when a in [${many(2500, (at) => `"${at}"`)}]`],
  ["tools by an enum", `${TOOLS}endorse ${TARGETS} as Enum(${many(2500, (at) => `v${at}`)})`],
  [
    "arguments by wildcards",
    `tool t(${many(64, (at) => `a${at}: Int`)})${`\ndeny any -> ${many(250, () => "t.*")}`.repeat(32)}`,
  ],
])("checks that multiply are refused: %s", (_, text) => {
  expect(() => parsePolicy(text)).toThrow("too many to check");
});
