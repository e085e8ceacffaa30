import { expect, test } from "vitest";
import { conform } from "./conform.ts";
import { keysIn, mentions } from "./match.ts";

const SLUG = { kind: "Slug" };

test.each([
  ["acme/widgets.", ["acme", "widgets"]],
  ["(acme/.github#4)", ["acme", ".github", "4"]],
  ["https://github.com/acme/next.js/issues", ["https", "github.com", "acme", "next.js", "issues"]],
  ["git@github.com:acme/site.git", ["git", "github.com", "acme", "site.git", "site"]],
  ["acme-labs, josé", ["acme-labs"]],
])("%s offers whole parts only", (text, slugs) => {
  expect([...keysIn(SLUG, text)]).toEqual(slugs);
});

test.each(["", "..", "acme/site", " acme", "a?b", "a%2Fb"])("%j is no slug", (text) => {
  expect(conform(SLUG, text)).toBeUndefined();
});

test("a slug that was sent inside a path is not matched when it is read back", () => {
  expect(mentions(SLUG, "payroll", "See Acme/Payroll")).toBe(true);
});
