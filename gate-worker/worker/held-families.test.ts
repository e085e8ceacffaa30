import { expect, test } from "vitest";
import { HeldFamilies } from "./held-families.ts";

function take(held, root, index, content = "Small") {
  const event = { type: "value.attested", index, actor: "key", body: { content: `c${index}` } };
  held.take(root, event, new Map([[`c${index}`, { content }]]));
}

test("a run of 256 MiB stays beside small ones, whichever was used last", () => {
  const [held, value] = [new HeldFamilies(), "x".repeat(4 * 2 ** 20)];
  take(held, "before", 0);
  for (let index = 1; index <= 64; index++) take(held, "large", index, value);
  take(held, "after", 65);
  expect(held.trim()).toEqual([]);
});

test("an erasure finds only the runs that lost content, though others have events around it", () => {
  const held = new HeldFamilies();
  for (const [index, root] of ["around", "erased", "around", "later"].entries()) take(held, root, index);
  expect(held.findErased([[1, 1]])).toEqual(["erased"]);
});
