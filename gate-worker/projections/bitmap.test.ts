import fc from "fast-check";
import { expect, test } from "vitest";
import { Bitmap } from "./bitmap.ts";
import { Postings } from "./postings.ts";

const index = fc.integer({ min: 0, max: 700 });
const members = fc.array(index, { maxLength: 900, size: "max" });
const sorted = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 5 });

test("bitmaps combine as sets do", () => {
  holds(members, members, (a, b) => {
    const [left, right] = [Bitmap.of(a), Bitmap.of(b)];
    const shared = sorted(a.filter((one) => b.includes(one)));
    expect(left.and(right).ascending()).toEqual(shared);
    expect(left.or(right).ascending()).toEqual(sorted([...a, ...b]));
    expect(left.without(right).ascending()).toEqual(sorted(a.filter((one) => !b.includes(one))));
    expect([left.countIn(right), left.meets(right)]).toEqual([shared.length, shared.length > 0]);
  });
});

test("a bitmap is counted, paged and picked from at any bound", () => {
  holds(members, index, index, (numbers, first, until) => {
    const [bitmap, all] = [Bitmap.of(numbers), sorted(numbers)];
    const within = all.filter((one) => one >= first && one < until);
    expect(bitmap.count(first, until)).toBe(within.length);
    expect(bitmap.and(Bitmap.range(first, until)).ascending()).toEqual(within);
    expect(Bitmap.range(first, until).count()).toBe(Math.max(0, until - first));
    expect(bitmap.ascending(first, 7)).toEqual(all.filter((one) => one >= first).slice(0, 7));
    expect(bitmap.descending(until, 7)).toEqual(
      all
        .filter((one) => one < until)
        .reverse()
        .slice(0, 7),
    );
    expect(bitmap.pick(within.map((one) => all.indexOf(one)))).toEqual(within);
  });
});

test("postings take members in any order and twice, as a list and as a bitmap", () => {
  holds(members, members, index, (added, selected, until) => {
    const postings = new Postings();
    for (const one of added) postings.add(one);
    const shared = sorted(added.filter((one) => selected.includes(one)));
    expect(postings.toBitmap().ascending()).toEqual(sorted(added));
    const selection = Bitmap.of(selected);
    expect(selection.and(postings).ascending()).toEqual(shared);
    expect(selection.without(postings).ascending()).toEqual(sorted(selected.filter((one) => !added.includes(one))));
    expect(Bitmap.union([postings, selection]).ascending()).toEqual(sorted([...added, ...selected]));
    expect(postings.has(until)).toBe(added.includes(until));
    expect(postings.countIn(Bitmap.of(selected))).toBe(shared.length);
    for (const some of [sorted(selected), sorted(selected).slice(0, 2)]) {
      expect(postings.countIn(Bitmap.of(some), some)).toBe(some.filter((one) => added.includes(one)).length);
    }
    expect(postings.lastIn(Bitmap.of(selected), until)).toBe(shared.findLast((one) => one < until));
  });
});
