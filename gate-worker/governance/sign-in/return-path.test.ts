import { expect, test } from "vitest";
import { returnPath } from "./return-path.ts";

test("a page of ours is kept, with its query", () => {
  expect(returnPath("/calls?q=verdict%3Ablock")).toBe("/calls?q=verdict%3Ablock");
});

test.each([
  undefined,
  "https://evil.example/",
  "//evil.example",
  "/\\evil.example",
  "/\t/evil.example",
  "/.//evil.example",
  "javascript:alert(1)",
  "blob:http://flowledger.invalid/x",
  "/sign-in?next=/sign-in",
  "/invite/demo/someone/else",
])("%j leads home", (asked) => {
  expect(returnPath(asked)).toBe("/");
});
