import { expect, test } from "vitest";
import { inZone } from "./zone-in-address.ts";

test.each([
  ["/calls", "UTC", "/calls"],
  ["/calls?q=verdict:block", "UTC", "/calls?q=verdict:block"],
  ["/calls?q=on:today", "UTC", "/calls?q=on%3Atoday&tz=UTC"],
  ["/principals/access?day=2026-10-01", "UTC", "/principals/access?day=2026-10-01&tz=UTC"],
  ["/calls?q=on:today&tz=Japan", "UTC", "/calls?q=on:today&tz=Japan"],
  ["/events/7#notes", "Japan", "/events/7?tz=Japan#notes"],
  ["#notes", "Japan", "#notes"],
])("%s in %s, for a reader in UTC, is %s", (href, zone, expected) => {
  expect(inZone(href, zone, "UTC")).toBe(expected);
});
