import { hash } from "node:crypto";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { POLICY_PATH } from "../../../../flow/change/tree.ts";
import { CONSOLE } from "../../../../flow/events/scalars.ts";
import { Fairness } from "../../../../ledger/write/fairness.ts";
import { putTree } from "../../../governance/index.ts";
import { Review } from "../../../worker/review.ts";
import { LISTED_IBAN, OTHER_IBAN, testDeployment } from "../../services.testing.ts";
import { listContentRefs } from "../load-family.ts";
import { Detours } from "./detours.ts";
import { examineScript } from "./examine-script.ts";
import { ExaminedSession } from "./examined-session.ts";
import { withReplica } from "./replica.ts";
import { THREADS } from "./run-job.ts";

const policy = (domain) => `
source user.prompt: trusted internal
list suppliers: trusted internal { iban: IBAN }
tool read(path: Text) lookup up to internal returns json untrusted internal { id: trusted Text }
tool mail(to: Email critical, body: Text) up to internal returns trusted internal
tool pay(iban: IBAN critical, amount: Amount, note?: Text) up to internal returns trusted internal
allow any -> read.*, pay.*
allow any -> mail.* when domain of links in body in ["${domain}"]
endorse mail.to as one of user.prompt
endorse pay.iban as one of suppliers.iban
limit sum of pay.amount to 100.00 EUR per run
approve pay.*, mail.* by 1 of treasury within 4h
`;
const files = (iban) => ({ "lists/suppliers.csv": `iban\n${iban}\n` });
const PROSE = "Nothing of note happened on that day. ".repeat(2000);
const pay = (iban, amount = "1.00 EUR", note = undefined) => ({ tool: "pay", arguments: { iban, amount, note } });
const mail = (link, to = "ada@example.org") => ({ tool: "mail", arguments: { to, body: `${PROSE} ${link}` } });

let deployment;
let agent;
let plainReview;
let jobs = [];
/** Runs once, when a thread has examined the next script and before the write comes back to the head. */
let meanwhile;

beforeAll(async () => {
  deployment = await testDeployment();
  await deployment.system("shop", { policy: policy("example.com"), files: files(LISTED_IBAN) });
  agent = await deployment.client("gate:shop", "attest:user.prompt", "import", "report", "plan");
  THREADS.run = async (job, order) => {
    if (job.kind !== "index") jobs.push(job.kind);
    const result = await Object.getPrototypeOf(THREADS).run.call(THREADS, job, order);
    const change = job.kind === "examine" && meanwhile;
    if (change) meanwhile = undefined;
    if (change) await change();
    return result;
  };
});

afterAll(() => {
  delete THREADS.run;
  return deployment.destroy();
});

async function findFaults(review) {
  const { size } = deployment.services.log.head;
  const faults = [];
  while (review.size < size) faults.push(...(await review.advance(size)));
  expect(review.withoutContent).toBe(0);
  return faults;
}

/** Whatever a test has done, a replay without threads finds the same facts in the stored content. */
afterEach(async () => {
  vi.restoreAllMocks();
  plainReview ??= await Review.resume(deployment.services.log, 0);
  expect(await findFaults(plainReview)).toEqual([]);
});

async function open(prompt = "Write to ada@example.org") {
  const path = `/v1/runs/${(await agent.post("/v1/runs", { context: "complete" })).run}`;
  const decide = async (calls, headers) => (await agent.post(`${path}/calls`, { calls }, headers)).decisions;
  await agent.post(`${path}/sources`, { source: "user.prompt", content: prompt });
  const [read] = await decide([{ tool: "read", arguments: { path: "inbox" } }]);
  await agent.post(`${path}/calls/${read.call}/outcome`, { result: "From a stranger" });
  jobs = [];
  return { path, decide, verdict: async (call) => (await decide([call]))[0].verdict };
}

const change = (domain, iban) =>
  deployment.services.gate.record((recorder) =>
    putTree(recorder, CONSOLE, "shop", new Map(Object.entries({ [POLICY_PATH]: policy(domain), ...files(iban) }))),
  );

test("a small write uses no thread, even in a run that holds large content", async () => {
  const { path, decide, verdict } = await open();
  const [read] = await decide([{ tool: "read", arguments: { path: "big" } }]);
  expect(jobs).toEqual([]);
  await agent.post(`${path}/calls/${read.call}/outcome`, { result: JSON.stringify({ id: "7", text: PROSE }) });
  expect(jobs).toEqual(["examine"]);
  expect([await verdict(pay(LISTED_IBAN)), await verdict(pay(OTHER_IBAN))]).toEqual(["allow", "block"]);
  expect(jobs).toEqual(["examine"]);
});

test("a large argument is judged by its last word, and a repeat gets the first reply", async () => {
  const { decide, verdict } = await open();
  const headers = { "idempotency-key": "mail 1" };
  const twice = await Promise.all([1, 2].map(() => decide([mail("https://example.com/a")], headers)));
  expect(twice[0]).toMatchObject([{ verdict: "allow", arguments: mail("https://example.com/a").arguments }]);
  expect(twice[1]).toEqual(twice[0]);
  expect(await verdict(mail("https://elsewhere.example/a"))).toBe("block");
  expect(jobs).toEqual(["examine", "examine"]);
});

test("a small call that looks at a large value is examined where that value is indexed", async () => {
  const { verdict } = await open(`${PROSE} Write to grace@example.org`);
  const to = (address) => verdict({ tool: "mail", arguments: { to: address, body: "Hello" } });
  expect([await to("grace@example.org"), await to("eve@example.org")]).toEqual(["allow", "block"]);
  expect(jobs).toEqual(["examine", "examine"]);
});

test("facts are made again if the policy or a list has changed meanwhile", async () => {
  const { verdict } = await open();
  meanwhile = () => change("example.net", LISTED_IBAN);
  expect(await verdict(mail("https://example.com/a"))).toBe("block");
  meanwhile = () => change("example.com", OTHER_IBAN);
  expect(await verdict(pay(LISTED_IBAN, "1.00 EUR", PROSE))).toBe("block");
  expect(jobs).toHaveLength(4);
  await change("example.com", LISTED_IBAN);
});

test("facts are made again if the run has read more meanwhile, and a revoked key gets nothing", async () => {
  const { path, verdict } = await open();
  const { gate } = deployment.services;
  const run = path.split("/").at(-1);
  const attest = (session) => {
    const body = { source: "user.prompt", content: session.keep("And to eve@example.org"), read: true };
    session.execute(run, { type: "value.attested", body });
  };
  // Past the detours, as another instance's write is.
  meanwhile = () => {
    vi.spyOn(Detours.prototype, "intercept").mockReturnValueOnce(undefined);
    return gate.inRun({ run, actor: agent.id, work: attest, reply() {} });
  };
  expect(await verdict(mail("https://example.com/a", "eve@example.org"))).toBe("allow");
  expect(jobs).toHaveLength(2);

  const other = await deployment.client("gate:shop");
  const opened = await other.post("/v1/runs", {});
  meanwhile = () => gate.record(({ append }) => append("key.revoked", CONSOLE, { key: other.id }));
  const reply = await other.send("POST", `/v1/runs/${opened.run}/calls`, { calls: [mail("https://example.com/a")] });
  expect(reply.status).toBe(401);
});

test("a run's other writes wait, so that calls sent at once are each examined once", async () => {
  const { verdict } = await open();
  const calls = [mail("https://example.com/1"), pay(LISTED_IBAN), mail("https://example.com/2"), pay(LISTED_IBAN)];
  expect(await Promise.all(calls.map(verdict))).toEqual(["allow", "allow", "allow", "allow"]);
  expect(jobs).toHaveLength(2);
});

test("a large write's rest counts from its request's arrival, so those of one run or batch do not add up", async () => {
  const { decide } = await open();
  const admit = vi.spyOn(Fairness.prototype, "admit");
  const listArrivals = () => admit.mock.calls.flatMap(([{ isPatient, arrivedAt }]) => (isPatient ? [arrivedAt] : []));
  const calls = Array(33).fill(pay(LISTED_IBAN, "0.01 EUR", PROSE.slice(0, 9000)));
  const batch = decide(calls);
  await vi.waitUntil(() => listArrivals().length > 0, { interval: 1, timeout: 20_000 });
  await Promise.all([batch, decide([mail("https://example.com/a")])]);
  const [first, ...later] = listArrivals();
  expect(later).toEqual([first, first, first, first, expect.any(Number)]);
});

test("a thread does not keep the content of writes that were refused", async () => {
  const other = await deployment.client("gate:shop");
  const { run } = await other.post("/v1/runs", {});
  const sizes = [];
  vi.spyOn(THREADS, "run").mockImplementation(async ({ setting, script }, { supply }) => {
    const examined = examineScript(setting, script, supply);
    sizes.push(withReplica(setting, false, ({ bytes }) => bytes));
    return examined;
  });
  for (let attempt = 0; attempt < 3; attempt++) {
    const reply = await other.send("POST", `/v1/runs/${run}/sources`, { source: "user.prompt", content: PROSE });
    expect(reply.status).toBe(403);
  }
  expect(sizes).toEqual([sizes[0], sizes[0], sizes[0]]);
});

test("threads forget again after indexing a value that an erasure may have taken since it was examined", async () => {
  const { path } = await open();
  const steps = [];
  vi.spyOn(THREADS, "tellAll").mockImplementation(({ kind }) => steps.push(kind));
  const run = THREADS.run;
  vi.spyOn(THREADS, "run").mockImplementation((job, order) => run(job, order).finally(() => steps.push(job.kind)));
  const erasure = { cause: "retention", items: 0, events: [] };
  meanwhile = () => deployment.services.gate.record(({ append }) => append("content.erased", CONSOLE, erasure));
  await agent.post(`${path}/sources`, { source: "user.prompt", content: PROSE });
  await vi.waitUntil(() => steps.includes("index"), { timeout: 20_000 });
  expect(steps.at(-1)).toBe("forget");
});

test.each([3, 40])(
  "in a batch of %i and its repeat, limits count and the same call joins one request",
  async (size) => {
    const { decide } = await open();
    const others = Array.from({ length: size }, (_, at) => pay(OTHER_IBAN, `${at + 1}.00 EUR`));
    const batch = [pay(LISTED_IBAN, "60.00 EUR"), pay(LISTED_IBAN, "50.00 EUR"), ...others, pay(OTHER_IBAN, "1 EUR")];
    const first = await decide(batch);
    expect(first.slice(0, 3).map(({ block }) => block?.check)).toEqual([undefined, "limit", "hard-rule"]);
    const requests = first.slice(2).map(({ request }) => request.id);
    expect([new Set(requests).size, requests.at(-1)]).toEqual([size, requests[0]]);
    expect((await decide(others)).map(({ request }) => request.id)).toEqual(requests.slice(0, -1));
    expect(jobs).toEqual([]);
  },
);

test("calls that are sent together share one context and meet their twins, also on a thread and across parts", async () => {
  const path = `/v1/runs/${(await agent.post("/v1/runs", { context: "complete" })).run}`;
  await agent.post(`${path}/sources`, { source: "user.prompt", content: "Pay the new supplier" });
  jobs = [];
  const read = { tool: "read", arguments: { path: "inbox" } };
  const [trusted, large] = [pay(OTHER_IBAN), pay(OTHER_IBAN, "500.00 EUR", PROSE)];
  const calls = [...Array(34).fill(read), large, trusted, large];
  const [first, second, third] = (await agent.post(`${path}/calls`, { calls })).decisions.slice(-3);
  expect([first.block.check, second.verdict, third.request.id]).toEqual(["limit", "allow", first.request.id]);
  expect(jobs).toEqual(["examine"]);
});

test("a large batch with one bad call records none, and one that was cut off is finished by its retry", async () => {
  const { path } = await open();
  const { log, gate } = deployment.services;
  const calls = Array.from({ length: 40 }, () => pay(LISTED_IBAN));
  const send = (more = []) =>
    agent.send("POST", `${path}/calls`, { calls: [...calls, ...more] }, { "idempotency-key": "batch" });
  const before = log.head.size;
  expect((await send([{ tool: "read", arguments: {}, handles: { path: "v0" } }])).status).toBe(404);
  expect(log.head.size).toBe(before);

  const inRun = gate.inRun.bind(gate);
  const spy = vi
    .spyOn(gate, "inRun")
    .mockImplementation((write) =>
      write.repeatable?.key.endsWith("\n16") ? Promise.reject(new Error("Lost")) : inRun(write),
    );
  expect((await send()).status).toBe(500);
  spy.mockRestore();
  const [retry, repeat] = [await send(), await send()];
  expect([retry, repeat].map(({ headers }) => headers.get("idempotent-replayed"))).toEqual(["false", "true"]);
  expect(repeat.body).toEqual(retry.body);
  const decided = (await deployment.events()).slice(before).filter(({ type }) => type === "call.decided");
  expect(decided.map(({ index, body }) => [index, body.position])).toEqual(
    retry.body.decisions.map(({ call }, at) => [call, at]),
  );
  expect((await send([pay(LISTED_IBAN)])).status).toBe(422);
});

test("an import's later steps are examined after its earlier ones, and name their real events", async () => {
  const send = (to) => ({ kind: "calls", calls: [{ tool: "mail", arguments: { to, body: "Hello" } }] });
  const steps = [
    { kind: "source", source: "user.prompt", content: `${PROSE} Write to ada@example.org` },
    { kind: "calls", calls: [{ tool: "read", arguments: { path: "inbox" } }, pay(LISTED_IBAN, "70.00 EUR")] },
    { kind: "result", call: 0, content: PROSE, error: false },
    { kind: "calls", calls: [pay(LISTED_IBAN, "70.00 EUR")] },
    send("ada@example.org"),
    send("eve@example.org"),
  ];
  const inline = vi.spyOn(Object.getPrototypeOf(ExaminedSession.prototype), "read");
  const { verdicts } = await agent.post("/v1/imports", { trace: { format: "openai", steps } });
  expect(verdicts).toEqual(["allow", "allow", "block", "allow", "block"]);
  expect(inline).not.toHaveBeenCalled();
});

test("large values are computed on, read, passed by handle, and kept as near as they can be", async () => {
  const { path, decide } = await open();
  const { value } = await agent.post(`${path}/values`, { content: { text: PROSE, link: "https://example.com/" } });
  const picked = await agent.post(`${path}/operations`, {
    compute: { operation: "pick", path: ["text"] },
    operands: [value],
  });
  expect((await agent.post(`${path}/reads`, { value: picked.value })).content).toBe(PROSE);
  const call = { tool: "mail", arguments: { to: "ada@example.org" }, handles: { body: picked.value } };
  expect(await decide([call])).toMatchObject([{ verdict: "allow", arguments: { body: PROSE } }]);
  // Reading copies it once, which the gate's thread can do at this size.
  expect(jobs).toHaveLength(3);

  const readBack = async (body) =>
    (await agent.post(`${path}/reads`, await agent.post(`${path}/values`, body).then(({ value }) => ({ value }))))
      .content;
  expect(await readBack(`{"content":["${PROSE}",12345678901234567890]}`)).toEqual([PROSE, "12345678901234567890"]);
  expect(await readBack({ content: "x".repeat(2 ** 22 + 1) })).toMatch(/^\[unread text, 4194305 bytes/);
  const refused = await agent.send("POST", `${path}/operations`, { compute: { operation: "not" }, operands: [value] });
  expect([refused.status, refused.body.detail]).toEqual([400, '"not" does not apply to these operands.']);
});

test("large reported events are hashed on a thread", async () => {
  jobs = [];
  const event = { stream: "s", type: "note", data: { text: PROSE } };
  const { index } = await agent.post("/v1/events", event);
  const { log } = deployment.services;
  const openings = await log.content(listContentRefs((await log.leaves([index])).map(({ entry }) => entry)));
  expect([jobs, [...openings.values()][0].content]).toEqual([["hash"], event]);
});

test("a run knows a large value that it has read by its digest", async () => {
  const { path } = await open(PROSE);
  const digests = [PROSE, "Something else"].map((text) => hash("sha256", text));
  expect([await agent.post(`${path}/unseen`, { digests }), jobs]).toEqual([{ unseen: digests.slice(1) }, ["pin"]]);
});

test("a replay that shares the gate's thread examines large content apart, and goes by what it finds there", async () => {
  const { log } = deployment.services;
  const { verdict } = await open();
  const from = log.head.size;
  await verdict(mail("https://example.com/a"));
  jobs = [];
  expect(await findFaults(await Review.resume(log, 0, undefined, true))).toEqual([]);
  expect(jobs.length).toBeGreaterThan(10);

  const run = THREADS.run;
  vi.spyOn(THREADS, "run").mockImplementation(async (job, order) => {
    const examined = await run(job, order);
    examined.steps[0].reading.facts.arguments[1].conforms = false;
    return examined;
  });
  expect(await findFaults(await Review.resume(log, from, undefined, true))).toMatchObject([
    { index: from, detail: expect.stringContaining("facts.arguments.1.conforms") },
  ]);
});
