import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { parsePolicy } from "../flow/policy/parse.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const found = (page, pattern) =>
  [...readFileSync(join(ROOT, page), "utf8").matchAll(pattern)].map(([, match]) => match);

test.each(PAGES)("%s links only to files that exist", (page) => {
  const targets = found(page, /\]\((?!https?:)([\w.][^)#]*)/g);
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});

test("the README leads to every page of the manual", () => {
  expect(found("README.md", /\]\((docs\/[^)#]+\.md)/g)).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test("the README's policy is valid", () => {
  expect([...parsePolicy(found("README.md", /```\n(list [^`]+)```/g)[0]).tools.keys()]).toEqual([
    "read_invoice",
    "sepa_pay",
  ]);
});

test("each test that the guarantees name exists", () => {
  const tests = found("docs/guarantees.md", /`([^`]+\.(?:test|spec)\.ts)`/g);
  expect(tests.length).toBeGreaterThan(30);
  expect(tests.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});
