import fc from "fast-check";
import { expect, test } from "vitest";
import { Bitmap } from "../../../worker/projections/bitmap.ts";
import { DependencyGraph } from "./dependency-graph.ts";

const EVENTS = 9000;
const BATCH = 700;

/** Each node depends on a near one, or now and then on any earlier one, as a call does on its policy. */
function dependenciesBy(seed) {
  const draws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 2 * EVENTS });
  return draws.flatMap((draw, child) => {
    const distance = 1 + ((draw >>> 10) % (draw % 1000 === 0 ? child : 12));
    return draw % 8 === 1 || !(distance <= child) ? [] : [[child, child - distance]];
  });
}

test.each([1, 2, 3])("a trace through a long log finds what following every dependency finds (seed %i)", (seed) => {
  const dependencies = dependenciesBy(seed);
  const graph = new DependencyGraph();
  for (let first = 0; first < EVENTS; first += BATCH) {
    const until = Math.min(first + BATCH, EVENTS);
    graph.add(
      Uint32Array.from(dependencies.filter(([child]) => child >= 2 * first && child < 2 * until).flat()),
      until,
    );
  }

  const far = dependencies.filter(([child, parent]) => child - parent > 5000);
  expect(far.length).toBeGreaterThan(0);
  const starts = [...far.map(([, parent]) => parent), ...dependencies.filter((_, n) => n % 128 === 0).flat()];
  for (const start of starts) {
    const nodes = new Set([start]);
    for (const [child, parent] of dependencies) if (nodes.has(parent)) nodes.add(child);
    const events = [...nodes].filter((node) => node % 2 === 0).map((node) => node / 2);
    const from = Bitmap.of([start >>> 1]);
    const reached = start % 2 === 0 ? graph.reachedFrom(from) : graph.reachedFrom(new Bitmap(), from);
    expect(reached.ascending()).toEqual(events);
  }
});
