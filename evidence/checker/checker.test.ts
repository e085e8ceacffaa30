import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { agentUnder, replayOf } from "../../flow/agent.testing.ts";
import { testTreasury } from "../../gate-worker/approvals/treasury.testing.ts";
import { Checker } from "./checker.ts";

function violationsIn(events) {
  const checker = new Checker();
  return [...events.flatMap((event) => checker.step(event)), ...checker.finish()];
}

const edited = (events, index, edit) =>
  events.map((event) => {
    const copy = structuredClone(event);
    if (event.index === index) edit(copy.body, copy);
    return copy;
  });

describe("labels", () => {
  const agent = agentUnder(`
    source prompt: trusted internal
    source web: untrusted confidential
    source mail: json untrusted confidential { id: trusted internal Int }
    tool fetch(x: Json) up to secret returns untrusted public
    tool act(x: Json critical) up to secret returns trusted public
    allow any -> fetch.x, act.x
    endorse act.x as Int(0..3)
    endorse plan.branch as Bool`);
  agent.attest("prompt", "Do the task");
  const plan = agent.plan();
  const mail = agent.attest("mail", { id: 2, body: "text" }, { read: false });
  const field = agent.pick(mail, ["id"], { plan });
  agent.use("act", { x: field }, "done", { plan });
  const web = agent.attest("web", true, { read: false });
  const branch = agent.branch(plan, web);
  const computed = agent.compute({ operation: "not" }, [web], { plan });
  const reading = agent.read(web);
  const child = agent.fork();
  const childsValue = child.write("a summary");
  const returned = child.close(childsValue);
  const chosenField = agent.pick(mail, ["id"]);
  const result = agent.use("fetch", { x: "page" }, "text");
  const blocked = agent.call("act", { x: 7 });
  const endorsed = agent.call("act", { x: 2 });
  const { events } = agent.gate;

  const raise = (body) => (body.label = "trusted public");

  test("what the gate wrote breaks nothing", () => {
    expect([field.label, branch.label, blocked.verdict, endorsed.verdict]).toEqual([
      "trusted internal",
      "endorsed confidential",
      "block",
      "allow",
    ]);
    expect(violationsIn(events)).toEqual([]);
  });

  test.each([
    ["a source that is trusted without vouching", web, raise, /rose from untrusted/],
    ["a computed value above its operand", computed, raise, /rose from untrusted confidential/],
    ["a field that a tainted model picked", chosenField, raise, /rose from untrusted/],
    ["a context that forgets what it read", reading, (body) => raise(body.link), /context rose/],
    ["a child that sheds its parent's context", childsValue, raise, /rose from untrusted/],
    ["a value laundered through a child", returned, raise, /rose from untrusted/],
    [
      "a result less secret than its arguments",
      result,
      (body) => (body.label = "untrusted public"),
      /to untrusted public/,
    ],
    ["an argument above its decider", blocked, (body) => raise(body.checked[0]), /argument rose/],
    ["a block turned into an allow", blocked, (body) => (body.verdict = "allow"), /into a critical argument/],
    ["a branch above its endorsement", branch, raise, /without the declassification/],
    [
      "an endorsement up to trusted",
      { index: endorsed.index + 1 },
      (body) => (body.to = "trusted confidential"),
      /cannot make/,
    ],
    [
      "an endorsement that also releases",
      { index: endorsed.index + 1 },
      (body) => (body.to = "endorsed public"),
      /cannot make/,
    ],
    [
      "an endorsement for an earlier call",
      { index: endorsed.index + 1 },
      (body) => (body.serves = blocked.index),
      /does not follow/,
    ],
    ["more bits than any run may use", { index: endorsed.index + 1 }, (body) => (body.channel.bits = 256), /257 bits/],
  ])("%s is found by the checker and by the replayer", (_, { index }, edit, detail) => {
    const forged = edited(events, index, edit);
    expect(violationsIn(forged)).toContainEqual({ index, detail: expect.stringMatching(detail) });
    expect(replayOf(agent.gate, forged).divergences[0].index).toBe(index);
  });

  test("an allow whose endorsement is left out has untrusted data at its critical argument", () => {
    expect(violationsIn(events.slice(0, -1)).map(({ detail }) => detail)).toEqual([
      "A label rose without the declassification that must follow it.",
      "Untrusted data was allowed into a critical argument.",
    ]);
  });

  test("a run that was forgotten and restored is judged as before", () => {
    const checker = new Checker();
    checker.restore(events.slice(0, blocked.index));
    checker.step(edited(events, blocked.index, (body) => (body.verdict = "allow"))[blocked.index]);
    expect(checker.finish()).toMatchObject([{ index: blocked.index }]);
  });
});

describe("signatures", () => {
  let treasury;
  let events;
  const last = (type) => events.findLast((event) => event.type === type);
  beforeAll(async () => {
    treasury = await testTreasury();
    const request = await treasury.request();
    await request.sign(treasury.bea);
    await request.sign(treasury.cem);
    await request.resume();
    events = await treasury.deployment.events();
  });
  afterAll(() => treasury.deployment.destroy());

  test("a signed payment breaks nothing, and the same payment again does", () => {
    expect(violationsIn(events)).toEqual([]);
    const [call, declassified] = structuredClone(events.slice(-2)).map((event) => ({
      ...event,
      index: event.index + 2,
    }));
    declassified.body.serves = call.index;
    expect(violationsIn([...events, call, declassified])).toEqual([
      { index: call.index, detail: `Its request was already used, by event ${call.index - 2}.` },
      { index: declassified.index, detail: "Its signatures were not given for the call that it serves." },
    ]);
  });

  test.each([
    [
      "one signer counted twice",
      "declassified",
      ({ channel }) => channel.signatures.fill(channel.signatures[0]),
      /1 of the 2 signers/,
    ],
    [
      "a signature that is none",
      "declassified",
      ({ channel }) => (channel.signatures[0].index = 0),
      /no approval of its request/,
    ],
    ["a copied signature", "request.signed", (body) => (body.assertion = events.at(-4).body.assertion), /used before/],
    ["a rejection", "request.signed", (body) => (body.decision = "reject"), /was rejected/],
    [
      "another amount",
      "call.decided",
      (body) => (body.arguments[1].content = body.arguments[2].content),
      /not those that were signed/,
    ],
    ["a late use", "call.decided", (_, event) => (event.time = "2999-01-01T00:00:00.000Z"), /had expired/],
    ["the requester's own signature", "run.opened", (body) => (body.person = treasury.bea.person), /requester signed/],
  ])("%s is found", (_, type, edit, detail) => {
    expect(violationsIn(edited(events, last(type).index, edit)).map((violation) => violation.detail)).toContainEqual(
      expect.stringMatching(detail),
    );
  });
});
