import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Bitmap } from "../projections/bitmap.ts";
import { DependencyGraph } from "./dependency-graph.ts";
import { encodeNodes, listEarlierParents } from "./segments.ts";

vi.mock("../projections/period-size.ts", () => ({ PERIOD_EVENTS: 700 }));

const EVENTS = 9000;
const PERIOD = 700;

/** With the periods that it loads. */
function graphOf(dependencies) {
  const [periods, loaded] = [[], []];
  const graph = new DependencyGraph(async (period) => {
    loaded.push(period);
    return Uint32Array.from(periods[period]);
  });
  for (let first = 0; first < EVENTS; first += PERIOD) {
    const until = Math.min(first + PERIOD, EVENTS);
    const nodes = dependencies
      .filter(([child, , at = child]) => at >= 2 * first && at < 2 * until)
      .flatMap((dependency) => dependency.slice(0, 2));
    if (until % PERIOD > 0) graph.addSegment(encodeNodes(nodes), first, until);
    else graph.addSummary(encodeNodes(listEarlierParents(nodes, periods.push(nodes) - 1)), until);
  }
  return { graph, loaded };
}

/** Each node depends on a near one, or now and then on any earlier one, as a call does on its policy. */
function dependenciesBy(seed) {
  const draws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 2 * EVENTS });
  return draws.flatMap((draw, child) => {
    const distance = 1 + ((draw >>> 10) % (draw % 1000 === 0 ? child : 12));
    return draw % 8 === 1 || !(distance <= child) ? [] : [[child, child - distance]];
  });
}

test.each([1, 2, 3])(
  "a trace through a long log finds what following every dependency finds (seed %i)",
  async (seed) => {
    const dependencies = dependenciesBy(seed);
    const { graph } = graphOf(dependencies);

    const far = dependencies.filter(([child, parent]) => child - parent > 5000);
    expect(far.length).toBeGreaterThan(0);
    const starts = [...far.map(([, parent]) => parent), ...dependencies.filter((_, n) => n % 128 === 0).flat()];
    for (const start of starts) {
      const nodes = new Set([start]);
      for (const [child, parent] of dependencies) if (nodes.has(parent)) nodes.add(child);
      const events = [...nodes].filter((node) => node % 2 === 0).map((node) => node / 2);
      const from = Bitmap.of([start >>> 1]);
      const reached = start % 2 === 0 ? graph.reachedFrom(from) : graph.reachedFrom(new Bitmap(), from);
      expect((await reached).ascending()).toEqual(events);
    }
  },
);

test("a trace loads the period that it starts in and those that depend on what it reached, and no other", async () => {
  const { graph, loaded } = graphOf([
    [20, 10],
    [1600, 1500],
    [5000, 20],
    [9000, 1600],
    [17_990, 5000],
  ]);
  expect((await graph.reachedFrom(Bitmap.of([5]))).ascending()).toEqual([5, 10, 2500, 8995]);
  expect(loaded).toEqual([0, 3]);
});

test("a declassification in the next period reaches the call that it serves, and what follows from that", async () => {
  const { graph } = graphOf([
    [1400, 10],
    [1398, 1400, 1400],
    [1399, 1398, 1400],
    [1404, 1399],
  ]);
  expect((await graph.reachedFrom(Bitmap.of([5]))).ascending()).toEqual([5, 699, 700, 702]);
});
