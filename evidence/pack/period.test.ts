import { describe, expect, it } from "vitest";
import { parsePeriod } from "./period.ts";

describe("a period", () => {
  it.each([
    ["2026-03-01", "UTC", "2026-03-01T00:00:00.000Z", "2026-03-02T00:00:00.000Z"],
    [" 2026/12/31 ", "UTC", "2026-12-31T00:00:00.000Z", "2027-01-01T00:00:00.000Z"],
    ["2026-3-29", "Europe/Berlin", "2026-03-28T23:00:00.000Z", "2026-03-29T22:00:00.000Z"],
    ["2026-10-25", "Europe/Berlin", "2026-10-24T22:00:00.000Z", "2026-10-25T23:00:00.000Z"],
    ["2026-09-06", "America/Santiago", "2026-09-06T04:00:00.000Z", "2026-09-07T03:00:00.000Z"],
    ["2026-03-01T12:00:00+01:00", "Asia/Tokyo", "2026-03-01T11:00:00.000Z", "2026-03-01T11:00:00.001Z"],
  ])("from and to %s in %s is the whole of that", (day, timeZone, from, until) => {
    expect(parsePeriod({ from: day, to: day, timeZone })).toEqual({ from, until });
  });

  it.each([
    [{ from: "03/04/2026" }, "ambiguous"],
    [{ to: "2026-02-30" }, "no day"],
    [{ to: "2026-03-01T12:00:00" }, "not a date"],
    [{ from: "2026-03-02", to: "2026-03-01" }, "reversed"],
    [{ timeZone: "Mars/Olympus" }, "not a time zone"],
  ])("refuses %j", (input, cause) => {
    expect(() => parsePeriod(input)).toThrow(cause);
  });
});
