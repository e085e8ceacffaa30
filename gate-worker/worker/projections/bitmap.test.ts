import fc from "fast-check";
import { expect, test } from "vitest";
import { Bitmap } from "./bitmap.ts";

const SIZE = 40_000;
const index = fc.oneof(fc.nat(700), fc.nat(SIZE));
/** Few, many close together, and many far apart: a short list, words, and for postings a long list. */
const members = fc.oneof(
  fc.array(index, { maxLength: 20 }),
  fc.array(fc.nat(700), { maxLength: 900, size: "max" }),
  fc.array(
    fc.nat(SIZE / 50).map((n) => n * 50),
    { minLength: 200, maxLength: 900, size: "max" },
  ),
);
const sorted = (numbers) => [...new Set<number>(numbers)].sort((a, b) => a - b);
const set = fc.tuple(members, fc.boolean()).map(([numbers, isPostings]) => {
  const bitmap = isPostings ? Bitmap.postings() : new Bitmap();
  for (const one of numbers) bitmap.add(one);
  return { bitmap, all: sorted(numbers), has: (one) => numbers.includes(one) };
});
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 5, numRuns: 400 });

test("bitmaps combine as sets do, in whichever form each is held", () => {
  holds(set, set, index, (a, b, until) => {
    const [left, right] = [a.bitmap, b.bitmap];
    const shared = a.all.filter(b.has);
    expect(left.and(right).ascending()).toEqual(shared);
    expect(left.or(right).ascending()).toEqual(sorted([...a.all, ...b.all]));
    expect(left.without(right).ascending()).toEqual(a.all.filter((one) => !b.has(one)));
    expect([left.countIn(right), left.meets(right)]).toEqual([shared.length, shared.length > 0]);
    expect(left.lastIn(right, until)).toBe(shared.findLast((one) => one < until));
    expect([left.and(right).isEmpty, left.has(until)]).toEqual([shared.length === 0, a.has(until)]);
  });
});

test("adding to a result leaves what it was made from as it was", () => {
  holds(set, set, index, (a, b, added) => {
    const [left, right] = [a.bitmap, b.bitmap];
    for (const result of [left.and(right), left.or(right), left.without(right)]) result.add(added);
    expect([left.ascending(), right.ascending()]).toEqual([a.all, b.all]);
  });
});

test("a bitmap is counted, paged and picked from at any bound", () => {
  holds(set, index, index, ({ bitmap, all }, first, until) => {
    const within = all.filter((one) => one >= first && one < until);
    const below = all.filter((one) => one < until).reverse();
    expect(bitmap.count(first, until)).toBe(within.length);
    expect(bitmap.and(Bitmap.range(first, until)).ascending()).toEqual(within);
    expect(Bitmap.range(first, until).count()).toBe(Math.max(0, until - first));
    expect(bitmap.ascending(first, 7)).toEqual(all.filter((one) => one >= first).slice(0, 7));
    expect(bitmap.descending(until, 7)).toEqual(below.slice(0, 7));
    expect(bitmap.descending()).toEqual(all.toReversed());
    expect(bitmap.pick([...within.map((one) => all.indexOf(one)), all.length])).toEqual(within);
    expect(Bitmap.ofWords(bitmap.toWords()).ascending()).toEqual(all);
  });
});

test("a range combines with a short list", () => {
  const [own, other] = [Bitmap.range(0, 1000), Bitmap.of([5, 2000])];
  const counts = [own.and(other), own.or(other), own.without(other)].map((result) => result.count());
  expect([...counts, own.countIn(other), own.lastIn(other)]).toEqual([1, 1001, 999, 1, 5]);
});
