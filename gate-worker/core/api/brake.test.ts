import { expect, test } from "vitest";
import { Brake } from "./brake.ts";

test("lets a burst through, spaces out a flood by at most a second, and forgets it afterwards", () => {
  const brake = new Brake();
  const pauses = Array.from({ length: 1000 }, () => brake.pauseAt(0, 100));
  expect([pauses[0], pauses[50], pauses[51], pauses[52], pauses[999]]).toEqual([0, 0, 2, 4, 1000]);
  expect(brake.pauseAt(1100, 100)).toBe(0);
});

test("spaces out large bodies by their size, and no small one for their sake", () => {
  const brake = new Brake();
  const pauses = Array.from({ length: 100 }, () => brake.pauseAt(0, 4 * 2 ** 20));
  expect([pauses[0], pauses[1], pauses[2], pauses[99], brake.pauseAt(0, 100)]).toEqual([0, 28, 156, 10_000, 0]);
});
