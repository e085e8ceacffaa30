import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { HeldAnswers } from "./held-answers.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function give(count, isNextWaiting, held = new HeldAnswers()) {
  const answer = vi.fn();
  held.give(Array(count).fill(answer), isNextWaiting);
  return { held, given: () => answer.mock.calls.length };
}

test("a few answers, and those with no batch behind them, leave at once", () => {
  expect([give(15, true).given(), give(100, false).given()]).toEqual([15, 100]);
});

test("many answers leave once, when the next batch is on its way", () => {
  const { held, given } = give(32, true);
  held.releaseSoon();
  expect(given()).toBe(0);
  vi.advanceTimersByTime(0);
  expect(given()).toBe(32);
  vi.runAllTimers();
  expect(given()).toBe(32);
});

test("they do not wait for a batch that hangs, nor behind its answers", () => {
  const hanging = give(32, true);
  vi.advanceTimersByTime(10);
  expect(hanging.given()).toBe(32);
  const { held, given } = give(32, true);
  give(32, true, held);
  expect(given()).toBe(32);
});
