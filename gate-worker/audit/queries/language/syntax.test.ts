import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePeriodTerm, requireTimeZone } from "./period.ts";
import { formatQuery, parseQuery, toggleTerm, withPeriod } from "./syntax.ts";

test.each([
  ['  Tool: a, b   -principal:"Ada \\"A\\" Roth"', 'tool:a,b -principal:"Ada \\"A\\" Roth"'],
  ["principal:“Ada Roth” verdict:block", 'principal:"Ada Roth" verdict:block'],
  ["tool:a, verdict:block", "tool:a verdict:block"],
  ["after:2026-10-01T14:30:00+02:00", "after:2026-10-01T14:30:00+02:00"],
  ["#12 7", "index:12 index:7"],
])("%s is read as %s", (typed, clean) => {
  expect(formatQuery(parseQuery(typed))).toBe(clean);
});

test.each([
  ["sepa", /"sepa" is not a filter/],
  ["tool:", /tool: needs a value/],
  ["tool: verdict:block", /tool: needs a value/],
  ['principal:"Ada', /quote after principal: is not closed/],
  ["tool:a OR tool:b", /tool:a,b means either/],
  ["x".repeat(5000), /at most 4096/],
])("%.30s is refused by its cause", (typed, cause) => {
  expect(() => parseQuery(typed)).toThrow(cause);
});

test("any value survives being written into a query", () => {
  const value = fc.string({ unit: fc.constantFrom(...'ab:-,"\\“”„ \n*#1') });
  fc.assert(
    fc.property(fc.array(value, { minLength: 1 }), (values) => {
      expect(parseQuery(formatQuery([{ field: "tool", values, negated: true }]))[0].values).toEqual(values);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("a facet's click and a drag on the timeline rewrite only their own terms", () => {
  expect(toggleTerm("tool:a on:today", "tool", "b")).toBe("tool:a,b on:today");
  expect(toggleTerm("tool:a,B", "tool", "b")).toBe("tool:a");
  expect(toggleTerm("tool:a", "tool", "a", true)).toBe("-tool:a");
  expect(withPeriod("on:today tool:a", "2026-10", null)).toBe("tool:a after:2026-10");
});

const NOW = Date.parse("2026-11-15T23:30:00Z");

test.each([
  ["2026-10-25", "2026-10-24T22:00:00.000Z", "2026-10-25T23:00:00.000Z"],
  ["25.10.2026", "2026-10-24T22:00:00.000Z", "2026-10-25T23:00:00.000Z"],
  ["2026/3/29", "2026-03-28T23:00:00.000Z", "2026-03-29T22:00:00.000Z"],
  ["2026-q3", "2026-06-30T22:00:00.000Z", "2026-09-30T22:00:00.000Z"],
  ["Last-Quarter", "2026-06-30T22:00:00.000Z", "2026-09-30T22:00:00.000Z"],
  ["today", "2026-11-15T23:00:00.000Z", "2026-11-16T23:00:00.000Z"],
  ["2026-10-01 14:30", "2026-10-01T12:30:00.000Z", "2026-10-01T12:31:00.000Z"],
  ["2026-10-01T14:30:00.250Z", "2026-10-01T14:30:00.250Z", "2026-10-01T14:30:00.251Z"],
  ["2h", "2026-11-15T21:30:00.000Z", "2026-11-15T23:30:00.001Z"],
])("%s in Berlin runs from %s until %s", (typed, from, until) => {
  expect(parsePeriodTerm(typed, "Europe/Berlin", NOW)).toEqual({ from: Date.parse(from), until: Date.parse(until) });
});

test("a date or a zone that cannot be read says why", () => {
  expect(() => parsePeriodTerm("03/04/2026", "UTC", NOW)).toThrow(/either the day or the month/);
  expect(() => parsePeriodTerm("2026-02-30", "UTC", NOW)).toThrow(/not in the calendar/);
  expect(() => parsePeriodTerm("soon", "UTC", NOW)).toThrow(/not a date/);
  expect(() => requireTimeZone("Mars/Olympus")).toThrow(/not a time zone/);
});
