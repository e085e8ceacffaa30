import { expect, test } from "vitest";
import { Brake } from "./brake.ts";

test("lets a burst through, spaces out a flood by at most a second, and forgets it afterwards", () => {
  const brake = new Brake();
  const pauses = Array.from({ length: 1000 }, () => brake.pauseAt(0));
  expect([pauses[0], pauses[50], pauses[51], pauses[52], pauses[999]]).toEqual([0, 0, 2, 4, 1000]);
  expect(brake.pauseAt(1100)).toBe(0);
});
