import { expect } from "vitest";
import { Checker } from "../../evidence/checker/checker.ts";
import { replayOf } from "../agent.testing.ts";
import { findEventFault } from "../events/event.ts";
import { RunContent } from "../examine/content.ts";
import { listCommitments } from "../replay/commitments.ts";

export const [NORTH, SOUTH, BARRED] = ["DE89370400440532013000", "NL91ABNA0417164300", "GB82WEST12345698765432"];

/** `allow`, or the check that blocked. */
export const outcome = ({ verdict, block }) => block?.check ?? verdict;

/** The leaves are well formed, replay with and without their content, and pass the second checker. */
export function expectSound({ gate, session, run }) {
  const { content, lists } = session.evidence(run, "run.closed");
  // The same content without the indexes that the gate built as it went.
  const kept = new RunContent();
  for (const commitment of gate.events.flatMap(listCommitments)) kept.add(commitment, content.find(commitment) ?? null);
  const { examiner } = gate.events.findLast(({ type }) => type === "call.decided").body;
  const checker = new Checker();
  expect(gate.events.flatMap((event) => findEventFault(event) ?? [])).toEqual([]);
  expect(replayOf(gate).divergences).toEqual([]);
  expect(replayOf(gate, gate.events, { content: kept, lists, examiner }).divergences).toEqual([]);
  expect([...gate.events.flatMap((event) => checker.step(event)), ...checker.finish()]).toEqual([]);
}
