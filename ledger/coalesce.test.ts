import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, it } from "vitest";
import { coalesced } from "./coalesce.ts";

it("gives all who come during one run the next, even if that one fails", async () => {
  let runs = 0;
  const call = coalesced(async () => {
    const run = ++runs;
    await nextTurn();
    if (run === 1) throw new Error("first");
    return run;
  });
  const results = await Promise.all(Array.from({ length: 4 }, () => call().catch(({ message }) => message)));
  expect([...results, await call()]).toEqual(["first", 2, 2, 2, 3]);
});
