import { expect, test, vi } from "vitest";
import { LedgerError } from "../../../ledger/format/error.ts";
import { FamilyBudget } from "./family-budget.ts";
import { FamilyCache } from "./family-cache.ts";
import { emptyFamily } from "./load-family.ts";
import { LoadLanes } from "./load-lanes.ts";

const MIB = 2 ** 20;

/** A run is named by its key's letter and a number. */
function fill(sizes, isAhead = false) {
  const cache = new FamilyCache(new FamilyBudget(16 * MIB, 576 * MIB));
  for (const [root, mebibytes] of sizes) {
    const fresh = { ...emptyFamily(), history: [{ index: 0, actor: root[0] }], contentBytes: mebibytes * MIB };
    cache.keep(root, cache.get(root) ?? fresh, isAhead);
  }
  const held = () => [...new Set(sizes.map(([root]) => root))].filter((root) => cache.get(root)).join(" ");
  return { cache, held };
}

test("large runs push out only each other, the least recently used first", () => {
  expect(fill(Object.entries({ a1: 1, a2: 256, a3: 256, a4: 1 })).held()).toBe("a1 a2 a3 a4");
  const sizes = [...Object.entries({ a1: 1, a2: 256, a3: 256 }), ["a2", 256], ["a4", 256]];
  expect(fill(sizes).held()).toBe("a1 a2 a4");
});

test("the large run in use stays, though it is larger than the pool", () => {
  expect(fill(Object.entries({ a1: 600, b1: 1 })).held()).toBe("a1 b1");
});

test("a large run is let go after a quarter of an hour without use", () => {
  const { cache, held } = fill(Object.entries({ a1: 1, a2: 9 }));
  const now = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 15 * 60_000);
  cache.committed();
  now.mockRestore();
  expect(held()).toBe("a1");
});

test("a key with many runs pushes out its own", () => {
  expect(fill(Object.entries({ a1: 1, b1: 6, b2: 6, b3: 6, b4: 6 })).held()).toBe("a1 b3 b4");
});

test("nothing that the batch under way wrote to is evicted before its commit", () => {
  const { cache, held } = fill(Object.entries({ a1: 7, a2: 7, a3: 7 }), true);
  expect(held()).toBe("a1 a2 a3");
  cache.committed();
  expect(held()).toBe("a2 a3");
});

test("large runs are loaded one at a time, a small one does not wait for them, and an outage ends all waiting", async () => {
  const [lanes, { signal }, reading] = [new LoadLanes(), new AbortController(), []];
  let fail;
  const outage = new Promise((_, reject) => (fail = reject));
  const load = (name, bytes, rest) =>
    lanes.run(signal, async (pace) => {
      await pace(bytes);
      reading.push(name);
      await rest;
    });
  const large = Promise.allSettled([load("first", 100 * MIB, outage), load("second", 100 * MIB)]);
  await load("small", 1000);
  await expect.poll(() => reading.toSorted()).toEqual(["first", "small"]);
  fail(new LedgerError("unavailable", "Down"));
  expect((await large).map(({ reason }) => reason.message)).toEqual(["Down", "Down"]);
  await load("third", 100 * MIB);
});
