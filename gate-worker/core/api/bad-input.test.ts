import { afterAll, beforeAll, expect, test } from "vitest";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { LIMITS } from "../../../flow/limits.ts";
import { revokeKey } from "../../governance/keys.ts";
import { testDeployment } from "../services.testing.ts";

let deployment;
let agent;
let run;
beforeAll(async () => {
  deployment = await testDeployment();
  await deployment.system("payables");
  await deployment.system("other");
  agent = await deployment.client("gate:payables", "attest:user.prompt", "report");
  run = `/v1/runs/${(await agent.post("/v1/runs", { context: "complete" })).run}`;
});
afterAll(() => deployment.destroy());

async function expectRefusal(client, path, body, status, detail, headers = {}) {
  const { size } = deployment.services.log.head;
  const reply = await client.send("POST", path, body, headers);
  expect(reply.headers.get("content-type")).toBe("application/problem+json");
  expect(reply.body).toMatchObject({ status, detail: expect.stringMatching(detail) });
  expect(reply.status).toBe(status);
  expect(deployment.services.log.head.size).toBe(size);
}

const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const event = (data) => ({ stream: "s", type: "t", data });
const rawEvent = (data) => `{"stream":"s","type":"t","data":${data}}`;
const read = { tool: "read_invoice", arguments: { path: "7.pdf" } };
const manyArguments = Object.fromEntries(Array.from({ length: 65 }, (_, n) => [`a${n}`, n]));

test.each([
  ["text that is not JSON", "/v1/events", "{oops", 400, /not JSON/],
  ["an event without a type", "/v1/events", { stream: "s", data: 1 }, 400, /at type/],
  ["an event without data", "/v1/events", { stream: "s", type: "t" }, 400, /at data/],
  ["a batch with one bad event", "/v1/events", [event(1), { stream: 7 }], 400, /at 1\.stream/],
  ["a batch of 1,001", "/v1/events", Array(1001).fill(event(1)), 413, /eventsPerBatch/],
  ["a request past 8 MiB", "/v1/events", event("x".repeat(LIMITS.requestBytes)), 413, /requestBytes/],
  ["a value past 4 MiB", "/v1/events", event("é".repeat(LIMITS.valueBytes / 2 + 1)), 413, /valueBytes/],
  ["nesting of 65", "/v1/events", rawEvent(nested(65)), 413, /nesting/],
  ["nesting of a million", "/v1/events", rawEvent(nested(1_000_000)), 413, /nesting/],
  ["half a surrogate pair", "/v1/events", rawEvent('"\\ud800"'), 400, /surrogate/],
  ["a route that does not exist", "/v1/nothing", {}, 404, /no such route/],
  ["a run id that is malformed", "/v1/runs/x/calls", { calls: [read] }, 400, /path is wrong at run/],
  ["a run that does not exist", `/v1/runs/r_${"A".repeat(22)}/calls`, { calls: [read] }, 404, /no such run/],
  ["a request that does not exist", "/v1/requests/1/resume", {}, 404, /no such request/],
  ["a mode as a parameter", "/v1/runs", { mode: "observe" }, 400, /mode/],
  ["another system", "/v1/runs", { system: "other" }, 403, /gate:other/],
  ["an import without the right", "/v1/imports", { trace: { format: "openai", steps: [] } }, 403, /"import"/],
])("refuses %s, and writes nothing", (_, path, body, status, detail) =>
  expectRefusal(agent, path, body, status, detail),
);

test.each([
  ["a label as a parameter", "sources", { source: "history", content: "x", label: "trusted public" }, 400, /label/],
  ["a trusted source without its right", "sources", { source: "hr.records", content: "x" }, 403, /attest:hr.records/],
  ["a tool's result as a source", "sources", { source: "sepa_pay", content: "x" }, 400, /outcome of a call/],
  ["a list's content from the caller", "sources", { source: "suppliers", content: [] }, 400, /governed tree/],
  ["a plan without the right", "plans", { content: "pay()" }, 403, /"plan"/],
  ["no calls", "calls", { calls: [] }, 400, /at calls/],
  ["65 arguments", "calls", { calls: [{ tool: "t", arguments: manyArguments }] }, 413, /argumentsPerCall/],
  [
    "a good call sent with a bad one",
    "calls",
    { calls: [read, { ...read, handles: { x: "v1" } }] },
    404,
    /no such value/,
  ],
  ["an outcome for no call", "calls/1/outcome", {}, 404, /no such call/],
])("refuses %s in a run, and writes nothing", (_, path, body, status, detail) =>
  expectRefusal(agent, `${run}/${path}`, body, status, detail),
);

test("a run that a refused write had begun to change is as it was", async () => {
  await agent.send("POST", `${run}/calls`, { calls: [{ tool: "nothing" }, { ...read, handles: { x: "v1" } }] });
  await agent.post(`${run}/sources`, { source: "user.prompt", content: "Hello" });
  await agent.send("POST", `${run}/calls`, { calls: [read, { ...read, handles: { x: "v1" } }] });
  expect((await agent.get(run)).body.context).toBe("trusted internal");
});

test("a run is used only by the key that opened it, and a revoked key by nobody", async () => {
  const other = await deployment.client("gate:payables");
  await expectRefusal(other, `${run}/calls`, { calls: [read] }, 404, /no such run/);
  await expectRefusal(other, "/v1/events", event(1), 403, /"report"/);
  await revokeKey(deployment.services, CONSOLE, other.id);
  await expectRefusal(other, "/v1/runs", {}, 401, /revoked/);
  await expectRefusal(agent, "/v1/runs", {}, 401, /Bearer/, { authorization: "" });
});

test("a large value cannot be multiplied through its handle, and refused writes take none of a run's room", async () => {
  const path = `/v1/runs/${(await agent.post("/v1/runs")).run}`;
  const content = "x".repeat(LIMITS.valueBytes);
  const stranger = await deployment.client("gate:payables");
  for (let bytes = 0; bytes < LIMITS.contentPerRun; bytes += content.length)
    await stranger.send("POST", `${path}/values`, { content });

  const { value } = await agent.post(`${path}/values`, { content });
  await expectRefusal(
    agent,
    `${path}/operations`,
    { compute: { operation: "concat" }, operands: Array(64).fill(value) },
    413,
    /valueBytes/,
  );
  await expectRefusal(
    agent,
    `${path}/calls`,
    { calls: Array(1000).fill({ tool: "read_invoice", handles: { path: value } }) },
    413,
    /requestBytes/,
  );
});

test("an argument named __proto__ is an undeclared argument", async () => {
  const body = '{"calls":[{"tool":"read_invoice","arguments":{"path":"7.pdf","__proto__":{"x":1}}}]}';
  expect((await agent.post(`${run}/calls`, body)).decisions[0].block.check).toBe("undeclared-argument");
});

test("takes content at the limits, and answers each reported event with its index", async () => {
  const { size } = deployment.services.log.head;
  expect(await agent.post("/v1/events", rawEvent(nested(64)))).toEqual({ index: size });
  expect(await agent.post("/v1/events", event("x".repeat(LIMITS.valueBytes)))).toEqual({ index: size + 1 });
  const receipts = await agent.post("/v1/events", Array(1000).fill(event("\u0000")));
  expect(receipts).toEqual(Array.from({ length: 1000 }, (_, n) => ({ index: size + 2 + n })));
});

test("the checkpoint is public, and tiles need the audit right", async () => {
  expect((await deployment.app.request("/log/checkpoint")).status).toBe(200);
  expect((await deployment.app.request("/log/tile/0/000")).status).toBe(401);
  expect((await agent.get("/log/tile/0/000")).status).toBe(403);
  const auditor = await deployment.client("audit");
  expect((await auditor.get("/log/tile/0/000.p/1")).status).toBe(200);
  expect((await auditor.get("/log/tile/0/999")).status).toBe(404);
});
