import fc from "fast-check";
import { expect, test } from "vitest";
import { Checker } from "../evidence/checker/checker.ts";
import { EXAMINER } from "../gate-worker/core/gate/examiner.ts";
import { agentUnder, replayOf } from "./agent.testing.ts";
import { findEventFault } from "./events/event.ts";
import { join, LABELS, NEUTRAL } from "./label.ts";
import { isRefusal } from "./refusal.ts";
import { findTrustInjection } from "./trust-injections.ts";

const POLICY = `
source prompt: trusted internal
source web: untrusted public
source hr: trusted secret
source mail: json untrusted confidential { id: trusted internal Int }
source aside: untrusted secret
tool fetch(x: Json) up to secret returns untrusted public
tool find(x: Json) lookup up to secret returns json trusted internal { id: Int }
tool act(x: Json critical) up to confidential returns trusted public
tool probe(x: Json) up to secret returns trusted public
allow any -> fetch.x, find.x, act.x, probe.x
deny aside -> probe.x
endorse act.x as Int(0..3)
release act.x as Bool
endorse plan.branch as Bool
limit 9 bits per run
`;

const content = fc.constantFrom(true, 2, 7, "text", { id: 2, body: "text" }, [1, 2]);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const step = fc.record({
  kind: fc.constantFrom(
    "attest",
    "attest",
    "write",
    "pick",
    "list",
    "read",
    "plan",
    "branch",
    "call",
    "call",
    "fork",
    "close",
  ),
  source: fc.constantFrom("prompt", "prompt", "web", "hr", "mail", "undeclared"),
  tool: fc.constantFrom("fetch", "find", "act", "act", "undeclared"),
  content,
  flag: fc.boolean(),
  stricter: fc
    .option(fc.constantFrom(...LABELS), { nil: undefined, freq: 2 })
    .filter((label) => label?.startsWith("endorsed") !== true),
  run: fc.nat(),
  value: fc.nat(),
  plan: maybe(fc.nat()),
  parent: maybe(fc.nat()),
});
const steps = fc.array(step, { minLength: 10, maxLength: 60 });
const SEEDED = { seed: 2026, numRuns: 200 };

/** Gives any commands at all. Those that are refused write nothing. */
function play(agent, script) {
  const values = [
    agent.attest("prompt", "Do the task"),
    agent.attest("mail", { id: 2, body: "text" }, { read: false }),
  ];
  const [runs, plans] = [[agent], [agent.plan()]];
  const from = (items, n) => (n === undefined ? undefined : items[n % items.length]);
  for (const { kind, source, tool, content, flag, stricter, ...picks } of script) {
    const [run, value, parent] = [from(runs, picks.run), from(values, picks.value), from(values, picks.parent)];
    const choice = {
      plan: from(plans, picks.plan),
      parents: flag && parent ? [parent] : undefined,
      stricter: flag ? undefined : stricter,
    };
    try {
      if (kind === "attest") values.push(run.attest(source, content, { read: flag, stricter: parent && stricter }));
      if (kind === "write") values.push(run.write(content, choice));
      if (kind === "pick") values.push(run.pick(value, [flag ? "id" : "body"], choice));
      if (kind === "list") values.push(run.compute({ operation: "list" }, [value], choice));
      if (kind === "read") run.read(value);
      if (kind === "plan") plans.push(run.plan());
      if (kind === "branch") plans.push(run.branch(choice.plan ?? plans[0], value));
      if (kind === "call") values.push(run.use(tool, { x: parent ? value : content }, content, choice));
      if (kind === "fork") runs.push(run.fork());
      if (kind === "close" && run !== agent) values.push(run.close(value));
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
  return agent.gate;
}

const isAtLeastAsStrict = (label, floor) => join(label, floor) === label;

/** From the leaves alone: each node with the labels of its parents, and the injection that may excuse a rise. */
function* nodesOf({ events, governance }) {
  const contexts = new Map();
  const labelAt = (index) => events[index].body.label;
  const contextOf = (stream) => contexts.get(stream) ?? "untrusted secret";
  const deciderOf = ({ stream, body: { choice } }) => [
    choice.plan === undefined ? contextOf(stream) : labelAt(choice.plan),
    ...(choice.parents ?? []).map(labelAt),
    choice.stricter ?? NEUTRAL,
  ];
  for (const event of events) {
    const { type, body, stream, index } = event;
    const serving = events.filter((other) => other.type === "declassified" && other.body.serves === index);
    const node = (label, parents, excuses = []) => ({
      event,
      label,
      parents,
      excused: excuses.some((excuse) => findTrustInjection(governance, excuse)),
    });
    if (type === "run.opened" && body.parent) contexts.set(stream, contextOf(`run/${body.parent}`));
    if (type === "value.attested") yield node(body.label, ["untrusted public", body.stricter ?? NEUTRAL], [event]);
    if (type === "value.written") yield node(body.label, deciderOf(event));
    if (type === "plan.recorded") yield node(body.label, [contextOf(stream)]);
    if (type === "plan.branched") yield node(body.label, [labelAt(body.plan), labelAt(body.condition)], serving);
    if (type === "run.returned") yield node(body.label, [labelAt(body.value), contextOf(`run/${body.child}`)]);
    if (type === "value.computed") {
      // A field may be above the whole that it is picked from, if the attestation of that whole vouched for it.
      const attested = body.operation === "pick" ? [events[body.operands[0]]] : [];
      yield node(body.label, deciderOf(event));
      yield node(
        body.label,
        body.operands.map(labelAt),
        attested.filter((operand) => operand.body.vouches),
      );
    }
    if (type === "call.decided") {
      const [{ label, declassified = label }] = body.checked;
      yield node(label, [
        ...deciderOf(event),
        ...body.arguments.flatMap(({ value }) => (value === undefined ? [] : [labelAt(value)])),
      ]);
      yield node(declassified, [label], serving);
    }
    if (type === "call.finished") yield node(body.label, [events[body.call].body.checked[0].label], [event]);
    if (body.link) {
      yield node(body.link.label, [contexts.get(stream) ?? NEUTRAL, body.label ?? NEUTRAL]);
      contexts.set(stream, body.link.label);
    }
  }
}

test("no sequence of commands raises a label without a trust injection", () => {
  const risen = new Set();
  const property = fc.property(steps, (script) => {
    for (const { event, label, parents, excused } of nodesOf(play(agentUnder(POLICY), script))) {
      if (parents.every((parent) => isAtLeastAsStrict(label, parent))) continue;
      expect(excused, JSON.stringify(event)).toBe(true);
      risen.add(event.type);
    }
  });
  fc.assert(property, SEEDED);
  expect([...risen].sort()).toEqual([
    "call.decided",
    "call.finished",
    "plan.branched",
    "value.attested",
    "value.computed",
  ]);
});

test("no allow has untrusted at a critical argument, and no run spends more than its bits", () => {
  const property = fc.property(steps, (script) => {
    const agent = agentUnder(POLICY);
    const allows = play(agent, script).events.filter(({ body }) => body.verdict === "allow" && body.tool === "act");
    for (const { body } of allows)
      expect(body.checked[0].declassified ?? body.checked[0].label).not.toMatch(/^untrusted/);
    expect(agent.declassifications().reduce((bits, { channel }) => bits + channel.bits, 0)).toBeLessThanOrEqual(9);
  });
  fc.assert(property, SEEDED);
});

test("a -> b is false for a value that was in the run but never read, and true once it is read", () => {
  const property = fc.property(steps, (script) => {
    const agent = agentUnder(POLICY);
    const aside = agent.attest("aside", "text", { read: false });
    play(agent, script);
    expect(agent.call("probe", { x: "text" }).verdict).toBe("allow");
    agent.read(aside);
    expect(agent.call("probe", { x: "text" }).block.check).toBe("deny");
  });
  fc.assert(property, SEEDED);
});

test("whatever the gate writes is well formed, satisfies the second checker, and replays without a divergence", () => {
  const property = fc.property(steps, fc.constantFrom("enforce", "observe"), (script, mode) => {
    const agent = agentUnder(POLICY, { mode });
    const gate = play(agent, script);
    const vault = agent.session.evidence(agent.run, "run.closed");
    const checker = new Checker();
    expect(gate.events.flatMap((event) => findEventFault(event) ?? [])).toEqual([]);
    expect([...gate.events.flatMap((event) => checker.step(event)), ...checker.finish()]).toEqual([]);
    expect(
      replayOf(gate, gate.events, { content: vault.content, lists: vault.lists, examiner: EXAMINER.name }),
    ).toMatchObject({
      divergences: [],
      missing: undefined,
    });
  });
  fc.assert(property, SEEDED);
});
