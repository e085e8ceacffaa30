import fc from "fast-check";
import { RoaringBitmap32 } from "roaring-wasm";
import { expect, test, vi } from "vitest";
import { Bitmap } from "./bitmap.ts";

const SIZE = 200_000;
const index = fc.oneof(fc.nat(700), fc.nat(SIZE));
/** Few, many close together, and many far apart: so that a set spans several containers. */
const members = fc.oneof(
  fc.array(index, { maxLength: 20 }),
  fc.array(fc.nat(700), { maxLength: 900, size: "max" }),
  fc.array(
    fc.nat(SIZE / 50).map((n) => n * 50),
    { minLength: 200, maxLength: 900, size: "max" },
  ),
);
const sorted = (numbers) => [...new Set<number>(numbers)].sort((a, b) => a - b);
const set = fc.tuple(members, fc.boolean()).map(([numbers, isPacked]) => {
  const bitmap = isPacked ? Bitmap.unpack(Bitmap.pack(numbers)) : new Bitmap();
  if (!isPacked) for (const one of numbers) bitmap.add(one);
  return { bitmap, all: sorted(numbers), has: (one) => numbers.includes(one) };
});
const holds = (...parts) =>
  fc.assert(fc.property(...parts), { seed: 5, numRuns: Number(process.env.FUZZ_RUNS ?? 100) });

test("bitmaps combine as sets do, in whichever form each is held", () => {
  holds(set, set, index, (a, b, until) => {
    const [left, right] = [a.bitmap, b.bitmap];
    const shared = a.all.filter(b.has);
    expect(left.and(right).ascending()).toEqual(shared);
    expect(left.or(right).ascending()).toEqual(sorted([...a.all, ...b.all]));
    expect(left.without(right).ascending()).toEqual(a.all.filter((one) => !b.has(one)));
    expect([left.countIn(right), left.meets(right)]).toEqual([shared.length, shared.length > 0]);
    expect(Bitmap.union([left, new Bitmap(), right]).ascending()).toEqual(left.or(right).ascending());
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
    expect([...bitmap.between(first, until)]).toEqual(within);
  });
});

test("numbers that are no index are in no set, and bounds may lie beyond all", () => {
  const all = Bitmap.range(0, 10);
  expect([-1, 2 ** 32, 2 ** 32 + 1, 1e15, Number.NaN].filter((index) => all.has(index))).toEqual([]);
  expect([all.count(-5, 1e15), all.ascending(1e15), all.descending(-1), Bitmap.range(1e15, 1e15 + 1).count()]).toEqual([
    10,
    [],
    [],
    0,
  ]);
  expect([all.ascending(0, 0), all.descending(5, 0), new Bitmap().descending(), new Bitmap().ascending(0, 1)]).toEqual([
    [],
    [],
    [],
    [],
  ]);
});

test("a set of millions is made and listed whole", () => {
  const thirds = Array.from({ length: 2_100_000 }, (_, place) => 3 * place);
  for (const given of [thirds, Uint32Array.from(thirds)]) {
    const listed = Bitmap.of(given).ascending(3);
    expect([listed.length, listed.every((index, place) => index === thirds[place + 1])]).toEqual([
      thirds.length - 1,
      true,
    ]);
  }
});

test("WebAssembly's memory is freed without a collection, and a set that was packed away is still whole", () => {
  const halves = Bitmap.of(Uint32Array.from({ length: 2 ** 20 }, (_, place) => 2 * place));
  const growing = Bitmap.of([1]);
  const disposed = vi.spyOn(RoaringBitmap32.prototype, "dispose");
  // Of 256 KiB each, so 16 MiB hold 64.
  const made = Array.from({ length: 300 }, (_, place) => {
    growing.add(place + 2);
    return halves.or(Bitmap.of([2 * place + 1]));
  });
  expect(disposed.mock.calls.length).toBeGreaterThan(2 * (300 - 64));
  disposed.mockRestore();
  expect(made.every((set, place) => set.count() === 2 ** 20 + 1 && set.has(2 * place + 1))).toBe(true);
  expect(growing.count()).toBe(301);
});
