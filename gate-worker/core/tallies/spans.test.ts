import fc from "fast-check";
import { expect, test } from "vitest";
import { applyChanges, findLatest, sumSpans } from "./spans.ts";

test("a counter of three levels gives every window its plain sum and its newest call, from a few records", () => {
  const steps = fc.sample(fc.record({ wait: fc.nat(2), units: fc.bigInt(1n, 99n), fails: fc.nat(9999) }), {
    seed: 4,
    numRuns: 2500,
  });
  const records = new Map();
  let reads = 0;
  const read = (name) => {
    reads++;
    return records.get(name) ?? [];
  };
  const apply = (change) =>
    applyChanges(read, "token", [change]).forEach((spans, name) => void records.set(name, spans));
  const counted = [];
  let [at, time] = [0, 0];
  for (const { wait, units, fails } of steps) {
    time += wait;
    counted.push({ at, call: at++, time, units });
    apply(counted.at(-1));
    if (fails % 3 === 0) apply({ ...counted.splice(fails % counted.length, 1)[0], at: at++ });
  }
  expect(read("token")[0][4]).toBe(2);

  const failed = new Set(counted.slice(-100).map(({ call }) => call));
  for (let after = -1; after <= time; after += 7) {
    const inWindow = counted.filter((call) => call.time > after);
    reads = 0;
    expect(sumSpans(read, "token", after)).toBe(inWindow.reduce((sum, { units }) => sum + units, 0n));
    expect(reads).toBeLessThanOrEqual(3);
    expect(findLatest(read, "token", after, failed)).toBe(inWindow.findLast(({ call }) => !failed.has(call))?.call);
  }
});
