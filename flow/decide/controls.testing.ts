import { expect } from "vitest";
import { Checker } from "../../evidence/checker/checker.ts";
import { replayOf } from "../agent.testing.ts";
import { findEventFault } from "../events/event.ts";

export const [NORTH, SOUTH, BARRED] = ["DE89370400440532013000", "NL91ABNA0417164300", "GB82WEST12345698765432"];

/** `allow`, or the check that blocked. */
export const outcome = ({ verdict, block }) => block?.check ?? verdict;

/** The leaves are well formed, replay without any content, and pass the second checker. */
export function expectSound({ gate }) {
  const checker = new Checker();
  expect(gate.events.flatMap((event) => findEventFault(event) ?? [])).toEqual([]);
  expect(replayOf(gate).divergences).toEqual([]);
  expect([...gate.events.flatMap((event) => checker.step(event)), ...checker.finish()]).toEqual([]);
}
