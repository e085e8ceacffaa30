import { randomUUID } from "node:crypto";
import { getRequestListener } from "@hono/node-server";
import { Client } from "@modelcontextprotocol/client";
import {
  createMcpHandler,
  InMemoryTransport,
  isInitializeRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { afterAll, afterEach, beforeAll } from "vitest";
import { listen, testGate } from "../sdk/gate.testing.ts";
import { serveClient } from "../sdk/mcp/serve-client.ts";

export const ERAS = ["2025", "2026"];

export const text = (value) => ({ content: [{ type: "text", text: value }] });

export const defineTools = (...names) => names.map((name) => ({ name, inputSchema: { type: "object" } }));

/** A server of 2025, with sessions. `forget` is what a restart does to them. */
function createSessionHandler(createServer) {
  const sessions = new Map();
  return {
    servers: [],
    unknownStatus: 404,
    forget: () => sessions.clear(),
    async fetch(request) {
      const id = request.headers.get("mcp-session-id");
      const known = sessions.get(id);
      if (id) return known?.handleRequest(request) ?? new Response("No such session", { status: this.unknownStatus });
      if (!isInitializeRequest(await request.clone().json())) return new Response("Initialize", { status: 400 });
      const transport = new WebStandardStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (given) => void sessions.set(given, transport),
      });
      this.servers.push(createServer());
      await this.servers.at(-1).connect(transport);
      return transport.handleRequest(request);
    },
  };
}

/** One real gate for a file of tests, and real servers, proxies and clients that end with each test. */
export function setUpProxies() {
  const cleanUps = [];
  const stage = {
    place: undefined,
    later: (cleanUp) => cleanUps.push(cleanUp),

    /** A new system, and what a proxy needs to use it. */
    async system(policy, options = {}) {
      const system = `s${randomUUID().slice(0, 8)}`;
      await stage.place.deployment.system(system, { policy, ...options });
      const sources = ["tool.description", "mcp.resource", "mcp.prompt"].map((source) => `attest:${source}`);
      return { system, ...(await stage.place.key(`gate:${system}`, ...sources)) };
    },

    /** A server over HTTP. `wire` gets all that reaches it, and `guard` may answer in its place. */
    async serve(era, createServer, guard = () => undefined) {
      const handler = era === "2026" ? createMcpHandler(createServer) : createSessionHandler(createServer);
      const wire = [];
      const answer = async (request) => {
        wire.push({ method: request.method, headers: request.headers, body: await request.clone().text() });
        return (await guard(request)) ?? handler.fetch(request);
      };
      const { url, close } = await listen(getRequestListener(answer, { overrideGlobalObjects: false }));
      stage.later(close);
      return {
        stop: close,
        address: { url, headers: {} },
        handler,
        wire,
        heard: () => wire.map(({ body }) => body).join("\n"),
      };
    },

    async connect(transport, { era = "2025", capabilities = {} } = {}) {
      const versionNegotiation = { mode: era === "2026" ? "auto" : "legacy" };
      const client = new Client({ name: "test", version: "1" }, { versionNegotiation, capabilities });
      await client.connect(transport);
      stage.later(() => client.close());
      const call = async (name, input = {}, options = undefined) =>
        (await client.callTool({ name, arguments: input }, options)).content[0].text;
      return { client, call };
    },

    /** A proxy as it serves standard input, and its client. */
    async proxy(options, clientOptions = undefined) {
      const [ours, theirs] = InMemoryTransport.createLinkedPair();
      const serving = serveClient({ version: "1", log() {}, ...options }, theirs);
      const connecting = stage.connect(ours, clientOptions);
      connecting.catch(() => undefined);
      stage.later((await serving).close);
      return connecting;
    },

    async decisions(system) {
      const events = await stage.place.deployment.events();
      const decided = events.filter(({ type, body }) => type === "call.decided" && body.system === system);
      const findOutcome = (call) => events.find(({ type, body }) => type === "call.finished" && body.call === call);
      return decided.map(({ index, stream, body }) => ({ ...body, stream, status: findOutcome(index)?.body.status }));
    },
  };
  beforeAll(async () => {
    stage.place = await testGate();
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });
  afterAll(() => stage.place.destroy());
  return stage;
}
