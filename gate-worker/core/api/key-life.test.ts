import { afterAll, beforeAll, expect, test } from "vitest";
import { dateKey } from "../../../flow/wire/dated-key.ts";
import { testDeployment } from "../services.testing.ts";

const DAY = 86_400_000;
const CALL = { calls: [{ tool: "read_invoice", arguments: { path: "a.pdf" } }] };
const EVENT = { stream: "theirs", type: "count", data: 1 };

let deployment;
let agent;
beforeAll(async () => {
  deployment = await testDeployment(undefined, { now: Date.now() });
  await deployment.system("treasury");
  agent = await deployment.client("gate:treasury", "report");
});
afterAll(() => deployment.destroy());

const count = async (table) => {
  const { sql } = deployment.services.database;
  return (await sql`select from ${sql(table)}`).length;
};
const openRun = async () => `/v1/runs/${(await agent.post("/v1/runs")).run}`;

/** Sends a write, and returns a way to send it again, which must write nothing. */
async function send(path, body, key) {
  const headers = { "idempotency-key": key };
  const first = await agent.post(path, body, headers);
  return async () => {
    const { head } = deployment.services.log;
    const { status, body: reply } = await agent.send("POST", path, body, headers);
    expect(deployment.services.log.head).toEqual(head);
    if (status !== 200) return `${status} ${reply.code}`;
    expect(reply).toEqual(first);
    return "repeated";
  };
}

async function pass(days) {
  deployment.clock.now += days * DAY;
  await agent.post("/v1/events", EVENT);
  while ((await deployment.services.log.expireKeys()) > 0);
}

const sendAgain = (retries) => Promise.all(retries.map((retry) => retry()));

test("a dated key is repeated for 30 days, and then refused with nothing kept", async () => {
  const date = (name) => dateKey(deployment.clock.now, name);
  const retries = [
    await send("/v1/runs", {}, date("open")),
    await send("/v1/events", EVENT, date("report")),
    await send(`${await openRun()}/calls`, CALL, date("call")),
  ];
  await pass(29.9);
  expect(await sendAgain(retries)).toEqual(Array(3).fill("repeated"));
  await pass(0.2);
  expect([await count("idempotency_keys"), await count("spent_keys")]).toEqual([0, 0]);
  expect(await sendAgain(retries)).toEqual(Array(3).fill("410 idempotency-expired"));

  // The log's time does not go back with a clock.
  deployment.clock.now -= 30 * DAY;
  await deployment.restart();
  expect(await sendAgain(retries)).toEqual(Array(3).fill("410 idempotency-expired"));
  deployment.clock.now += 30 * DAY;
});

test("a key from a clock that is ahead is kept until its own date is 30 days old", async () => {
  const retry = await send("/v1/events", EVENT, dateKey(deployment.clock.now + 20 * DAY, "early"));
  await pass(40);
  expect(await retry()).toBe("repeated");
  await pass(11);
  expect([await retry(), await count("idempotency_keys")]).toEqual(["410 idempotency-expired", 0]);
  const headers = { "idempotency-key": dateKey(deployment.clock.now + 31 * DAY, "too early") };
  expect((await agent.send("POST", "/v1/events", EVENT, headers)).body.detail).toContain("check the sender's clock");
});

test("any other key of a write to a run is repeated while the run is open, and leaves nothing", async () => {
  const run = await openRun();
  const retries = [await send(`${run}/calls`, CALL, "call"), await send(`${run}/children`, {}, "fork")];
  await pass(45);
  expect(await sendAgain(retries)).toEqual(["repeated", "repeated"]);
  retries.push(await send(`${run}/close`, {}, "close"));
  await pass(31);
  expect([await count("idempotency_keys"), await count("spent_keys")]).toEqual([0, 0]);
  expect(await sendAgain(retries)).toEqual(Array(3).fill("409 conflict"));
});

test("any other key that opened a run or reported events is remembered without its reply", async () => {
  const retries = [await send("/v1/runs", {}, "open"), await send("/v1/events", EVENT, "report")];
  await pass(31);
  expect([await count("idempotency_keys"), await count("spent_keys")]).toEqual([0, 2]);
  expect(await sendAgain(retries)).toEqual(Array(2).fill("410 idempotency-expired"));
  const other = await deployment.client("report");
  await other.post("/v1/events", EVENT, { "idempotency-key": "report" });
  await pass(31);
});

test("a conversation keeps its run, also where its row is of format 1", async () => {
  const { sql } = deployment.services.database;
  const converse = async (conversation) => (await agent.post("/v1/runs", { conversation })).run;
  const old = await converse("old");
  const report = await send("/v1/events", EVENT, "old report");
  await sql`update idempotency_keys set dated = null, expires = ${deployment.clock.now}`;
  const recent = await converse("recent");
  await pass(31);
  expect([await converse("old"), await converse("recent")]).toEqual([old, recent]);
  expect(await report()).toBe("410 idempotency-expired");
  expect(await sql`select from idempotency_keys where expires is not null`).toHaveLength(0);
});
