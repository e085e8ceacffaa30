import { performance } from "node:perf_hooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { watchLoad } from "./gate-load.ts";

test("tells of each busy sample, and once that the thread is busy no more", () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const sample = vi.spyOn(performance, "eventLoopUtilization");
  onTestFinished(() => {
    sample.mockRestore();
    vi.useRealTimers();
  });
  const told = [];
  const stop = watchLoad((isBusy) => told.push(isBusy));
  for (const utilization of [0.1, 0.9, 0.7, 0.6, 0.2]) {
    sample.mockReturnValue({ utilization });
    vi.advanceTimersToNextTimer();
  }
  stop();
  expect(told).toEqual([true, true, false]);
});
