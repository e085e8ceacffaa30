import { expect, test } from "vitest";
import { FiguresFold } from "./fold.ts";

const TIME = "2026-01-01T00:00:00.000Z";

/** Each event is `[run, type, body]`, and its place in the list is its index. */
function figuresOf(...events) {
  const fold = new FiguresFold({ system: "loans", from: null, until: null, timeZone: "UTC" });
  for (const [index, [run, type, body]] of events.entries())
    fold.fold({ index, time: TIME, stream: `run/${run}`, type, body: { system: "loans", ...body }, actor: "console" });
  return fold.figures();
}

test("a child run has its root's agent version, and is no omission for naming no model", () => {
  const { versions } = figuresOf(
    ["r", "run.opened", { model: "planner", agent: "v1" }],
    ["r.1", "run.opened", { model: "reader", parent: "r" }],
    ["r.2", "run.opened", { parent: "r" }],
    ["s", "run.opened", {}],
  ).governance;
  expect(versions.map(({ model, agent }) => [model, agent])).toEqual([
    ["planner", "v1"],
    ["reader", "v1"],
    [null, null],
  ]);
});

test("a request whose approvals lapse and are given again was approved once", () => {
  const signed = (status) => ["r", "request.signed", { request: 1, decision: "approve", status }];
  const { approved } = figuresOf(
    ["r", "run.opened", {}],
    ["r", "request.opened", { expires: "2026-01-02T00:00:00.000Z" }],
    ...["open", "approved", "open", "approved"].map(signed),
  ).oversight;
  expect(approved).toEqual({ count: 1, events: [3] });
});
