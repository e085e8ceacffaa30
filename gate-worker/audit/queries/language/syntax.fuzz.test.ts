import { expect, test } from "vitest";
import { fuzz, mangled } from "../../../../e2e/fuzz.testing.ts";
import { parsePeriodTerm } from "./period.ts";
import { formatQuery, parseQuery } from "./syntax.ts";

const meaningOf = (terms) => terms.map(({ field, values, negated }) => ({ field, values, negated }));

test("a query that is taken is written as the same query", () =>
  fuzz(
    mangled('tool:a,b -verdict: allow principal:"Ada \\"A\\" Roth", „Bo Lind“ #12 after:2026-10-01T14:30'),
    (text) => {
      const terms = parseQuery(text);
      expect(meaningOf(parseQuery(formatQuery(terms)))).toEqual(meaningOf(terms));
    },
  ));

test("a date that is taken is a span of time", () =>
  fuzz(mangled("2026-10-01T14:30:05.5+02:00", "2026-Q4", "31.12.2026", "2026/1/2", "last-quarter", "7d"), (text) => {
    const { from, until } = parsePeriodTerm(text, "Europe/Berlin", Date.UTC(2026, 11, 25));
    expect(new Date(from).getTime()).toBeLessThan(new Date(until).getTime());
  }));
