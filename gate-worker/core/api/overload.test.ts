import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { LIMITS } from "../../../flow/limits.ts";
import { testTreasury } from "../../approvals/treasury.testing.ts";
import { BYTES_PER_REQUEST, MAX_ADMITTED_BYTES } from "./admission.ts";

const MIB = 2 ** 20;
const EVENT = { stream: "s", type: "t", data: 1 };

let treasury;
let deployment;
let server;
let flooder;
let other;
const sockets = [];

beforeAll(async () => {
  treasury = await testTreasury();
  ({ deployment } = treasury);
  flooder = await deployment.client("report", "gate:payables", "attest:user.prompt");
  other = await deployment.client("report");
  server = createServer(getRequestListener(deployment.app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1"), "listening");
});
afterEach(async () => {
  for (const socket of sockets.splice(0)) socket.destroy();
  await eventually(async () => expect(await hasRoomFor(flooder, 8 * MIB)).toBe(true));
});
afterAll(() => {
  server.close();
  server.closeAllConnections();
  return deployment.destroy();
});

const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });

/** Sends a request's start over a connection of its own, and reads nothing. Resolves when the server has it. */
async function begin(client, path, length, body = "") {
  const socket = connect(server.address().port, "127.0.0.1").on("error", () => {});
  sockets.push(socket);
  const headers = `host: localhost\r\nauthorization: Bearer ${client.secret}\r\ncontent-length: ${length}`;
  socket.write(`POST ${path} HTTP/1.1\r\n${headers}\r\n\r\n${body}`);
  return (await once(server, "request"))[1];
}

const ignore = () => {};

/** Reports one event, padded to a length that is declared unless it is `chunked`. */
async function report(client, length, chunked = false) {
  const framing = chunked ? { "transfer-encoding": "chunked" } : { "content-length": length };
  const headers = { authorization: `Bearer ${client.secret}`, ...framing };
  const sent = request({ host: "127.0.0.1", port: server.address().port, method: "POST", path: "/v1/events", headers });
  // The server may hang up on a refused body while it is still being sent, and after the request has had its reply.
  sent.on("socket", (socket) => socket.off("error", ignore).on("error", ignore));
  const [response] = await once(sent.on("error", ignore).end(JSON.stringify(EVENT).padEnd(length)), "response");
  return response.resume();
}

const hasRoomFor = async (client, length) => (await report(client, length)).statusCode === 200;

async function stallThreeUploads() {
  for (let upload = 0; upload < 3; upload += 1) await begin(flooder, "/v1/events", LIMITS.requestBytes, "[");
}

test("bodies that have not arrived count against their key, and against no other", async () => {
  await stallThreeUploads();
  const { statusCode, headers } = await report(flooder, 8 * MIB);
  expect([statusCode, headers["retry-after"]]).toEqual([503, "1"]);
  expect([await hasRoomFor(flooder, 100), await hasRoomFor(other, 8 * MIB)]).toEqual([true, true]);
});

test("a body of unknown length counts as it comes", async () => {
  expect((await report(flooder, 8 * MIB + 1, true)).statusCode).toBe(413);
  await stallThreeUploads();
  expect((await report(flooder, 8 * MIB, true)).statusCode).toBe(503);
  expect((await report(flooder, 100, true)).statusCode).toBe(200);
});

test("a large reply that is not read counts against its key", async () => {
  const { run } = await flooder.post("/v1/runs");
  const content = "\x01".repeat(1.3 * MIB);
  const { value } = await flooder.post(`/v1/runs/${run}/sources`, { source: "user.prompt", content, read: false });
  const body = JSON.stringify({ value });
  const statuses = [];
  for (let read = 0; read < 5; read += 1) {
    const reply = await begin(flooder, `/v1/runs/${run}/reads`, body.length, body);
    await eventually(() => expect(reply.headersSent).toBe(true));
    statuses.push(reply.statusCode);
  }
  expect(statuses).toEqual([200, 200, 200, 200, 503]);
});

test("a key's long polls are bounded, and leave room for its calls", async () => {
  const { id, decide } = await treasury.request();
  const headers = { authorization: `Bearer ${treasury.agent.secret}` };
  const pollers = [];
  function poll() {
    pollers.push(new AbortController());
    return deployment.app.request(`/v1/requests/${id}?wait=55`, { headers, signal: pollers.at(-1).signal });
  }
  const polls = Array.from({ length: MAX_ADMITTED_BYTES / BYTES_PER_REQUEST / 2 }, poll);
  expect((await poll()).status).toBe(503);
  expect((await decide({ tool: "read_invoice", arguments: { path: "8.pdf" } })).verdict).toBe("allow");
  for (const poller of pollers) poller.abort();
  expect(new Set((await Promise.all(polls)).map(({ status }) => status))).toEqual(new Set([200]));
});

test("a long poll ends on time though the clock is set back", async () => {
  const { id } = await treasury.request();
  const subscribe = vi.spyOn(deployment.services.log, "subscribe");
  const poll = treasury.agent.get(`/v1/requests/${id}?wait=0.3`);
  await eventually(() => expect(subscribe).toHaveBeenCalled());
  vi.setSystemTime(Date.now() - 3_600_000);
  expect((await poll.finally(() => vi.useRealTimers())).body.status).toBe("open");
});

test("a decision goes ahead of another key's backlog of full batches, which keeps its order", async () => {
  const { decide } = await treasury.request();
  const { log } = deployment.services;
  const write = vi.spyOn(log, "write");
  const queued = (count) => eventually(() => expect(write).toHaveBeenCalledTimes(count));
  const { size } = log.head;
  const batches = [];
  let decision;
  await log.standBack(async () => {
    while (batches.length < 4) await queued(batches.push(flooder.post("/v1/events", Array(1000).fill(EVENT))));
    decision = decide({ tool: "read_invoice", arguments: { path: "8.pdf" } });
    await queued(5);
  });
  expect((await decision).call - size).toBe(1000);
  expect((await Promise.all(batches)).map(([{ index }]) => index - size)).toEqual([0, 1001, 2001, 3001]);
});
