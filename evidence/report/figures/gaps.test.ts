import { describe, expect, test } from "vitest";
import { FiguresFold } from "./fold.ts";

const START = Date.parse("2026-01-01T00:00:00Z");
const at = (minute) => new Date(START + minute * 60_000).toISOString();
const minutesOf = ({ from, until }) => [from, until].map((time) => (Date.parse(time) - START) / 60_000);

/** The figures of the minutes 0 to 60, for a system that was registered before them. Its event has the index 0. */
function figuresOf(...events) {
  const fold = new FiguresFold({ system: "loans", from: at(0), until: at(60), timeZone: "UTC" });
  const all = [[-99, "system.created", { system: "loans", mode: "enforce" }], ...events, [60, "note.added", {}]];
  for (const [index, [minute, type, body]] of all.entries())
    fold.fold({ index, time: at(minute), type, body, actor: "console" });
  return fold.figures();
}

describe("downtime", () => {
  const started = (minute, instance) => [minute, "server.started", { instance, heartbeatSeconds: 300 }];
  const stopped = (minute, instance) => [minute, "server.stopped", { instance }];
  const beats = (instance, from, to, every = 5) =>
    Array.from({ length: (to - from) / every + 1 }, (_, n) => [
      from + every * n,
      "server.heartbeat",
      { instance, heartbeatSeconds: every * 60 },
    ]);
  const outagesOf = (...events) =>
    figuresOf(...events.sort(([one], [other]) => one - other)).outages.map((outage) => [
      outage.cause,
      ...minutesOf(outage),
    ]);

  test("is none while the heartbeats come, at whatever pace they state", () => {
    expect(outagesOf(...beats("a", 3, 58))).toEqual([]);
    expect(outagesOf(...beats("a", 25, 55, 30))).toEqual([]);
  });

  test("runs from a stop to the next start, or to the period's end", () => {
    const events = [...beats("a", 0, 10), stopped(12, "a"), started(14, "b"), ...beats("b", 19, 54), stopped(57, "b")];
    expect(outagesOf(...events)).toEqual([
      ["stopped", 12, 14],
      ["stopped", 57, 60],
    ]);
  });

  test("runs from the last sign of life to a start after a crash", () => {
    expect(outagesOf(...beats("a", 0, 20), started(22, "b"), ...beats("b", 27, 57))).toEqual([["restarted", 20, 22]]);
  });

  test("is a silence of more than two heartbeats, and the whole of a period without a server", () => {
    expect(outagesOf(...beats("a", 0, 10), ...beats("a", 40, 55))).toEqual([["silent", 10, 40]]);
    expect(outagesOf()).toEqual([["silent", 0, 60]]);
  });

  test("is none where one instance comes and goes while another runs on", () => {
    expect(outagesOf(...beats("a", 0, 55), started(11, "b"), stopped(12, "b"), started(13, "c"))).toEqual([]);
  });
});

describe("unanchored spans", () => {
  const added = [-9, "anchor.added", { anchor: "w", kind: "witness", deadlineSeconds: 600 }];
  const event = (minute) => [minute, "reported", {}];
  const recorded = (minute, size) => [minute, "anchor.recorded", { size }];
  const spansOf = (...events) =>
    figuresOf(...events).anchoring.unanchored.map((span) => [
      ...minutesOf(span),
      span.first,
      span.last,
      span.anchoredBy,
    ]);

  test("are the whole period without an anchor", () => {
    expect(spansOf(event(1), event(30))).toEqual([[1, 60, 1, 2, null]]);
  });

  test("are the waits past the deadline, and the last one", () => {
    const events = [added, event(1), recorded(5, 3), event(10), event(20), recorded(40, 6), event(58)];
    expect(spansOf(...events)).toEqual([
      [10, 40, 4, 5, 6],
      [58, 60, 7, 7, null],
    ]);
  });

  test("go on for the events that a receipt does not reach", () => {
    expect(spansOf(added, event(1), event(3), recorded(5, 3))).toEqual([[3, 60, 3, 3, null]]);
  });
});
