import { afterAll, beforeAll, expect, test } from "vitest";
import { computePin } from "../../../flow/content/pin.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { listCommitments } from "../../../flow/replay/commitments.ts";
import { connect, govern } from "../../../sdk/index.ts";
import { testTreasury } from "../../approvals/treasury.testing.ts";
import { replayAll } from "../../worker/full-replay.ts";
import { closeIdleRuns } from "./close-idle.ts";
import { openOnce } from "./conversation.ts";
import { closeRun } from "./lifecycle.ts";

const POLICY = `source user.prompt: trusted public
tool page(query?: Text) returns untrusted public
tool payroll() returns trusted internal
tool send(to: Email critical) returns trusted public
tool note(text: Text) up to internal returns trusted public
allow any -> page.query, send.to, note.text
deny payroll -> note.text
endorse send.to as one of user.prompt`;

let treasury;
let deployment;
let agent;
beforeAll(async () => {
  treasury = await testTreasury();
  ({ deployment } = treasury);
  await deployment.system("desk", { policy: POLICY });
  agent = await deployment.client("gate:desk", "attest:user.prompt");
});
afterAll(async () => {
  const divergences = await treasury.divergences();
  await deployment.destroy();
  expect(divergences).toEqual([]);
});

async function turn(conversation, prompt = "Mail ada@example.com or bea@example.com", context = "complete") {
  const { run } = await agent.post("/v1/runs", { conversation, context: context || undefined });
  const path = `/v1/runs/${run}`;
  await agent.post(`${path}/sources`, { source: "user.prompt", content: prompt });
  const call = async (tool, passed = {}) => {
    const [decision] = (await agent.post(`${path}/calls`, { calls: [{ tool, arguments: passed }] })).decisions;
    if (decision.proceed) await agent.post(`${path}/calls/${decision.call}/outcome`, { result: `From ${tool}` });
    return decision.block?.check ?? "allow";
  };
  return { run, path, call, state: async () => (await agent.get(path)).body };
}

async function monthPasses() {
  deployment.clock.now = (deployment.clock.now ?? Date.now()) + 31 * 86_400_000;
  await closeIdleRuns(deployment.services);
}

test("a conversation goes on after each idle month with its taint and its spent bits", async () => {
  const first = await turn("tainted");
  await first.call("page");
  await first.call("send", { to: "ada@example.com" });
  await monthPasses();
  expect(await first.state()).toMatchObject({ closed: true, bitsSpent: 1 });
  await agent.post("/v1/runs", { conversation: "tainted", context: "complete" });
  await monthPasses();
  await deployment.restart();

  const [third, again] = await Promise.all([turn("tainted"), turn("tainted")]);
  expect(again.run).toBe(third.run);
  expect(await third.state()).toMatchObject({ closed: false, context: "untrusted public", bitsSpent: 1 });
  expect(await third.call("send", { to: "eve@example.org" })).toBe("hard-rule");
  expect(await third.call("send", { to: "bea@example.com" })).toBe("allow");
  const digests = ["From page", "Never read"].map(computePin);
  expect((await agent.post(`${third.path}/unseen`, { digests })).unseen).toEqual([digests[1]]);
});

test("a clean one stays clean, and rules still know where its context came from", async () => {
  await turn("clean");
  await (await turn("payroll")).call("payroll");
  await monthPasses();
  expect(await (await turn("clean")).call("send", { to: "eve@example.org" })).toBe("allow");
  expect(await (await turn("payroll")).call("note", { text: "Hi" })).toBe("deny");
});

test("one whose host was silent, as under the last release, is not made clean by the month", async () => {
  await turn("silent", undefined, false);
  await monthPasses();
  expect((await (await turn("silent")).state()).context).toBe("untrusted internal");
});

test.each([
  ["in its own run", false],
  ["in a new run", true],
])("one whose content is gone goes on %s, tainted, and a new prompt still endorses", async (conversation, isIdle) => {
  const first = await turn(conversation);
  await first.call("page");
  await first.call("page", { query: "more" });
  const events = (await deployment.events()).filter(({ stream }) => stream.endsWith(first.run));
  const refs = events.flatMap((event) => listCommitments(event).map((commitment) => ({ at: event.index, commitment })));
  await deployment.services.gate.record(({ erase, append }) => {
    erase(refs);
    append("server.stopped", CONSOLE, { instance: "test" });
  });
  if (isIdle) await monthPasses();
  await deployment.restart();

  const next = await turn(conversation, "Mail cem@example.com");
  expect(next.run !== first.run).toBe(isIdle);
  expect(await next.call("send", { to: "eve@example.org" })).toBe("hard-rule");
  expect(await next.call("send", { to: "cem@example.com" })).toBe("allow");
});

/** An agent of the SDK, under a policy of its own. */
async function governed(system, policy) {
  await deployment.system(system, { policy });
  const { secret } = await deployment.client(`gate:${system}`, "attest:user.prompt", "attest:system.prompt");
  const gate = connect({
    url: "http://localhost",
    key: secret,
    fetch: (url, init) => deployment.app.request(url, init),
  });
  const tools = { page: () => "A page", doc: ({ acl }) => ({ acl }), send: () => "Sent" };
  return (options) => {
    const held = govern(tools, { gate, context: "complete", log() {}, ...options });
    const send = (to) => held.tools.send({ to }).catch((error) => error.decision?.block.check ?? error.code);
    return { ...held.tools, send, close: held.close };
  };
}

test("an agent that is held over the month goes on with its taint, and its instructions still endorse", async () => {
  const start = await governed("held", `source system.prompt: trusted public\n${POLICY}, system.prompt`);
  const instructions = "Report to ada@example.com";
  const [held, closed] = [start({ instructions }), start({ instructions })];
  for (const { page } of [held, closed, start({ instructions, conversation: "named" })]) await page({});
  await closed.close();
  await monthPasses();
  for (const { send } of [held, start({ instructions, conversation: "named" })])
    expect([await send("eve@example.org"), await send("ada@example.com")]).toEqual(["hard-rule", "Sent"]);
  expect(await closed.send("ada@example.com")).toBe("undecided");
});

test("the month does not open a document to those who may not read it", async () => {
  const start = await governed(
    "documents",
    `source user.prompt: trusted public
    tool doc(acl: List(Email)) returns json trusted public { acl: trusted List(Email) } readers acl
    tool send(to: Email recipients) returns trusted public
    allow any -> doc.*, send.*`,
  );
  const options = { prompt: "Share it", conversation: "shared" };
  await start(options).doc({ acl: ["ada@example.com"] });
  await monthPasses();
  const { doc, send } = start(options);
  expect(await send("eve@example.org")).toBe("readers");
  await doc({ acl: ["eve@example.org"] });
  expect(await send("eve@example.org")).toBe("readers");
});

test("the replay derives what a run takes over, and finds a taint that was left out", async () => {
  const first = await turn("derived");
  await first.call("page");
  await monthPasses();
  const { run } = await turn("derived");
  const { actor, body } = (await deployment.events()).find(({ stream }) => stream.endsWith(run));
  for (const change of [{ label: "trusted public" }, { origins: [] }, { run }])
    await openOnce(deployment.services, { actor }, { system: "desk" }, { ...body.continues, ...change });
  const details = [];
  await replayAll(deployment.services, { onFault: ({ detail }) => details.push(detail) });
  expect(details.filter((detail) => detail.includes("continues"))).toEqual([
    expect.stringContaining("another continues.label"),
    expect.stringContaining("another continues.origins"),
    expect.stringContaining("still open"),
  ]);
});

test("one that its agent closed, or the console before it was idle, has ended for good", async () => {
  await agent.post(`${(await turn("ended")).path}/close`);
  const { run } = await turn("halted");
  await deployment.services.gate.inRun({ run, actor: CONSOLE, work: (session) => closeRun(session, run), reply() {} });
  await monthPasses();
  for (const conversation of ["ended", "halted"])
    await expect(turn(conversation)).rejects.toThrow("This run is closed");
});
