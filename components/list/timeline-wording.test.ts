import { expect, test } from "vitest";
import { parsePeriodTerm } from "../../gate-worker/audit/queries/language/period.ts";
import { formatEdge, formatEnds } from "./timeline-wording.ts";

test("a week is named by its first and its last day in the chosen zone", () => {
  const week = { from: "2026-10-18T22:00:00.000Z", until: "2026-10-25T23:00:00.000Z" };
  expect(formatEnds([week], "day", "Europe/Berlin")).toEqual(["2026-10-19", "2026-10-25"]);
});

test.each([
  // Berlin's clocks show 02:00 twice on this night.
  ["2026-10-25T00:00:00.000Z", "hour", "Europe/Berlin"],
  ["2026-10-25T01:00:00.000Z", "hour", "Europe/Berlin"],
  ["2026-10-24T18:15:00.000Z", "day", "Asia/Kathmandu"],
  ["2026-10-25T01:00:15.000Z", "second", "UTC"],
])("a query reads the edge %s back as the same instant (%s, %s)", (instant, unit, zone) => {
  expect(parsePeriodTerm(formatEdge(instant, unit, zone), zone, 0).from).toBe(Date.parse(instant));
});
