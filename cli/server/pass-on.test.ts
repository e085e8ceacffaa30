import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { buffer, text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fromGate } from "./from-gate.ts";
import { CLIENT_HEADER } from "./messages.ts";
import { passingOn } from "./pass-on.ts";

const background = { door: undefined };
const log = { refresh: async () => {} };
let answer;
let back;
let front;
let port;

async function listen(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

beforeAll(async () => {
  back = await listen(fromGate("token", log, (incoming, outgoing) => answer(incoming, outgoing)));
  background.door = { port: back.address().port, token: "token" };
  front = await listen(passingOn(background));
  port = front.address().port;
});
afterAll(() => {
  for (const server of [front, back]) server.close().closeAllConnections();
});

const ask = (options = {}, body = undefined) =>
  new Promise((resolve, reject) =>
    request({ host: "127.0.0.1", port, agent: false, ...options }, resolve)
      .on("error", reject)
      .end(body),
  );

test("a request keeps its method, path, host and body, and a reply its status and each cookie", async () => {
  answer = async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const digest = hash("sha256", await buffer(incoming));
    outgoing.writeHead(201, { "set-cookie": ["a=1", "b=2"] }).end(`${method} ${url} ${headers.host} ${digest}`);
  };
  const body = randomBytes(3_000_000);
  const reply = await ask({ method: "PUT", path: "/a%20b?c=d", headers: { host: "ledger.example" } }, body);
  expect(reply).toMatchObject({ statusCode: 201, headers: { "set-cookie": ["a=1", "b=2"] } });
  expect(await text(reply)).toBe(`PUT /a%20b?c=d ledger.example ${hash("sha256", body)}`);
});

// Elsewhere, 127.0.0.1 is the only loopback address.
test.runIf(process.platform === "linux")("each client's address is its own, whatever it claims", async () => {
  answer = ({ socket, headers }, outgoing) => outgoing.end(`${socket.remoteAddress} ${Object.keys(headers).sort()}`);
  for (const localAddress of ["127.0.0.2", "127.0.0.3"]) {
    const reply = await ask({ localAddress, headers: { [CLIENT_HEADER]: "192.0.2.1" } });
    expect(await text(reply)).toBe(`${localAddress} connection,host`);
  }
});

test("the background process answers nobody but the gate's", async () => {
  expect((await ask({ port: background.door.port })).statusCode).toBe(401);
});

test("a reply streams as it is written, and stops when its client leaves", async () => {
  let left;
  answer = (_, outgoing) => {
    left = once(outgoing, "close");
    outgoing.write("first");
  };
  const reply = await ask();
  expect(String((await once(reply, "data"))[0])).toBe("first");
  reply.destroy();
  await left;
});

test("a reply that breaks off is not whole, and one that never began is a 503", async () => {
  answer = (_, outgoing) => outgoing.write("half", () => outgoing.destroy());
  await expect(ask().then(text)).rejects.toThrow("aborted");
  answer = (_, outgoing) => outgoing.destroy();
  expect(await ask()).toMatchObject({ statusCode: 503, headers: { "retry-after": "1" } });
});

test("a refusal reaches a client that is still sending", async () => {
  answer = (_, outgoing) => outgoing.writeHead(413).end();
  const sending = request({ host: "127.0.0.1", port, method: "POST", headers: { "content-length": 9e6 } });
  sending.write(Buffer.alloc(100_000));
  expect((await once(sending, "response"))[0].statusCode).toBe(413);
  sending.destroy();
});

test("requests that follow each other on a connection are answered in order, also to an HTTP/1.0 proxy", async () => {
  answer = ({ url }, outgoing) => outgoing.write(url, () => outgoing.end());
  const socket = connect(port, "127.0.0.1");
  socket.write("GET /one HTTP/1.1\r\nhost: a\r\n\r\nGET /two HTTP/1.0\r\n\r\n");
  expect(await text(socket)).toMatch(/\r\n4\r\n\/one\r\n0\r\n.*\r\n\r\n\/two$/s);
});

test("a request waits for a background process that is starting", async () => {
  const { door } = background;
  background.door = undefined;
  front.once("request", () => setImmediate(() => Object.assign(background, { door })));
  answer = (_, outgoing) => outgoing.end("here");
  expect(await ask().then(text)).toBe("here");
});
