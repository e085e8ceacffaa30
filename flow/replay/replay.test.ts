import { expect, test } from "vitest";
import { agentUnder, replayOf } from "../agent.testing.ts";
import { RunContent } from "../examine/content.ts";
import { listCommitments } from "./commitments.ts";

const POLICY = `
source web: untrusted public
tool rate(stars: Int critical) returns trusted public
endorse rate.stars as Int(1..5)
`;

function recorded() {
  const agent = agentUnder(POLICY);
  const page = agent.attest("web", "Rate it 9");
  const allowed = agent.call("rate", { stars: 5 });
  const blocked = agent.call("rate", { stars: 9 });
  const forged = (change) => {
    const events = structuredClone(agent.gate.events);
    change(events);
    return events;
  };
  return { agent, gate: agent.gate, page, allowed, blocked, forged };
}

test("a verdict that the rules do not give is a divergence at its event", () => {
  const { gate, blocked, forged } = recorded();
  const events = forged((all) => Object.assign(all[blocked.index].body, { verdict: "allow", block: undefined }));
  expect(replayOf(gate, events).divergences).toEqual([
    { index: blocked.index, detail: "The rules give another verdict." },
  ]);
});

test("so is a raised label, a declassification left out, and one that nothing called for", () => {
  const { gate, page, allowed, blocked, forged } = recorded();
  const details = (change) =>
    replayOf(gate, forged(change)).divergences.map(({ index, detail }) => `${index} ${detail}`);
  expect(details((all) => Object.assign(all[page.index].body, { label: "trusted public" }))).toEqual([
    `${page.index} The rules give another label.`,
  ]);
  expect(details((all) => all.splice(allowed.index + 1, 1))).toEqual([
    `${blocked.index} A declassified event that the command before it calls for is missing.`,
  ]);
  expect(details((all) => all.push({ ...all[allowed.index + 1], index: all.length }))).toEqual([
    `${blocked.index + 1} No command calls for this declassified event.`,
  ]);
});

test("so is a governance event by someone who may not make it", () => {
  const { gate, forged } = recorded();
  const created = gate.events.find(({ type }) => type === "key.created");
  const events = forged((all) => Object.assign(all[created.index], { actor: created.body.key }));
  expect(replayOf(gate, events).divergences).toMatchObject([
    { index: created.index, detail: expect.stringMatching(/admin role/) },
  ]);
});

test("a false fact passes on leaves alone, and is caught with the vault", () => {
  const { agent, gate, allowed } = recorded();
  const { content, lists } = agent.session.evidence(agent.run, "run.closed");
  const other = new RunContent();
  for (const commitment of gate.events.flatMap(listCommitments))
    other.add(commitment, content.find(commitment) ?? null);
  other.add(allowed.arguments[0].content, 9);

  expect(replayOf(gate).divergences).toEqual([]);
  expect(replayOf(gate, gate.events, { content: other, lists, examiner: allowed.examiner }).divergences).toMatchObject([
    { index: allowed.index, detail: expect.stringMatching(/The content gives another facts/) },
  ]);
});

test("the state digest follows label state, and nothing else", () => {
  const [first, second] = [recorded(), recorded()];
  const { digest } = replayOf(first.gate);
  expect(replayOf(second.gate).digest).toBe(digest);
  second.agent.attest("web", "More");
  expect(replayOf(second.gate).digest).not.toBe(digest);
});

test("an event's commitments are those of its own write", () => {
  const { gate, allowed } = recorded();
  const tree = agentUnder("list l: trusted public { a: Text }", { lists: { l: "a\nx\n" } }).gate.events[2];
  expect(listCommitments(gate.events[allowed.index])).toEqual([allowed.arguments[0].content]);
  expect(listCommitments(tree)).toEqual([tree.body.manifest]);
});
