import { expect, it } from "vitest";
import { holds } from "./condition.ts";
import { parsePolicy } from "./parse.ts";

const DECLARED = `source known: trusted public
list banned: trusted public { url: URL }
tool t(to?: List(Email), body?: Text, sum?: Amount, n?: Int, day?: Date, url?: URL, domain?: Text, any?: Json)`;

it.each([
  ["sum <= 50.00 EUR", { sum: "50 EUR" }, true],
  ["sum <= 50.00 EUR", { sum: "50.001 EUR" }, false],
  ["sum <= 50.00 EUR", { sum: "1 USD" }, false],
  ["not sum > 50.00 EUR", { sum: "1 USD" }, false],
  ["sum not in [1 EUR]", { sum: "1 USD" }, false],
  ["sum <= 50.00 EUR or sum <= 60.00 USD", { sum: "1 USD" }, true],
  ["sum <= 50.00 EUR", {}, true],
  ["not no sum", {}, false],
  ["n > 1 and n < 10 or n == 20", { n: 20 }, true],
  ["n > 1 and (n < 10 or n != 20)", { n: 20 }, false],
  ["not (n < 1 or n > 5)", { n: 3 }, true],
  ["day >= 2026-01-01", { day: "2025-12-31" }, false],
  ['domain of to in ["A.org"]', { to: ["x@a.org", "y@a.org"] }, true],
  ['domain of to in ["a.org"]', { to: ["x@a.org", "y@b.org"] }, false],
  ['not domain of to in ["a.org"]', { to: ["x@a.org", "y@b.org"] }, false],
  ['domain of url in ["*.a.org"]', { url: "https://www.a.org" }, true],
  ['domain of url in ["*.a.org"]', { url: "https://evila.org" }, false],
  ['domain of url != "a.org"', { url: "https://a.org./" }, false],
  ['domain == "x"', { domain: "x" }, true],
  ["length of to <= 1", { to: ["x@a.org", "y@a.org"] }, false],
  ["length of links in body == 2", { body: "a.org b.org" }, true],
  ["no links in body", { body: "Nothing here." }, true],
  ["no links in any", { any: { nested: ["see a.org"] } }, false],
  ["links in body one of known", { body: "See https://a.org." }, true],
  ["links in body one of known", { body: "See a.org/?secret" }, false],
  ["links in body not one of banned", { body: "ftp://b.org" }, false],
  ['domain of links in body in ["a.org"]', { body: "https://a.org@b.org" }, false],
  ["any != 1", { any: { a: 1 } }, false],
])("%s, given %j, is %s", (written, given, expected) => {
  const policy = parsePolicy(`${DECLARED}\nallow any -> t.call when ${written}`);
  const { parameters, call } = policy.tools.get("t");
  const scope = {
    argument: (name) => (name in given ? { type: parameters.get(name).type, content: given[name] } : undefined),
    isOneOf: (_sets, _type, key) => key === "a.org",
  };
  expect(holds(call.allow[0].condition, scope)).toBe(expected);
});
