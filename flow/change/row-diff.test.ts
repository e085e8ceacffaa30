import fc from "fast-check";
import { expect, test } from "vitest";
import { supplierRow, suppliersCsv } from "../content/list.testing.ts";
import { diffBetween, patched, readDiff } from "./diff.ts";

const tree = (text) => new Map(text === undefined ? [] : [["lists/l.csv", text]]);

test("the diff between any two versions of a list leads from the one to the other", () => {
  const lines = fc.array(fc.constantFrom(..."abcdefghij", "", "-- x", "++ y"), { minLength: 1, maxLength: 30 });
  const text = fc.tuple(lines, fc.constantFrom("", "\n")).map(([all, end]) => `h\n${all.join("\n")}${end}`);
  const version = fc.option(text, { nil: undefined, freq: 10 });
  fc.assert(
    fc.property(version, version, (before, after) => {
      fc.pre(before !== after);
      expect(patched(tree(before), readDiff(diffBetween(tree(before), tree(after))))).toEqual(tree(after));
    }),
    { seed: 16, numRuns: 500 },
  );
});

test("3,000 changes all over a list make a diff of just those rows, which is accepted", () => {
  const before = suppliersCsv(30_000);
  const after = before
    .split(/(?<=\n)/)
    .map((line, at) => (at % 10 === 5 ? supplierRow(at + 100_000) : line))
    .join("");
  const diff = diffBetween(tree(before), tree(after));
  expect([diff.match(/^-DE/gm).length, diff.match(/^\+DE/gm).length]).toEqual([3000, 3000]);
  expect(patched(tree(before), readDiff(diff)).get("lists/l.csv") === after).toBe(true);
});
