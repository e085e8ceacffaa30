import { expect, test } from "vitest";
import { Progress } from "./progress.ts";

function tell(...notes) {
  const lines = [];
  const progress = new Progress({ info: (fields, message) => lines.push({ ...fields, message }) });
  for (const [seconds, covered, events] of notes) progress.note(covered, events, seconds * 1000);
  return lines;
}

test("a rebuild is told of every 15 seconds with the time left, and once when it is done", () => {
  const notes = [0, 5, 15, 20, 30, 50, 60].map((seconds) => [seconds, Math.min(seconds, 50) * 20_000, 1e6]);
  expect(tell(...notes)).toMatchObject([
    { covered: 300_000, percent: 30, secondsLeft: 35 },
    { covered: 600_000, percent: 60, secondsLeft: 20 },
    { covered: 1e6, message: expect.stringContaining("caught up") },
  ]);
});

test("a short burst is not told of, and a worker that loses ground promises no end", () => {
  expect(tell([0, 0, 50_000], [3, 50_000, 50_000], [60, 50_000, 90_000])).toEqual([]);
  expect(tell([0, 0, 50_000], [15, 10_000, 100_000])).toMatchObject([{ percent: 10, secondsLeft: undefined }]);
});
