import { hash, randomUUID, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import {
  hostHeaderValidationResponse,
  isInitializeRequest,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  originValidationResponse,
  ProtocolErrorCode,
  readRequestBody,
  SUPPORTED_PROTOCOL_VERSIONS,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { getField, type Json } from "../../flow/json.ts";
import { Refusal } from "../../flow/refusal.ts";
import { errorMessage } from "../../flow/wording.ts";
import { resolveSettings, type Settings } from "../calls/options.ts";
import { markNumbers } from "./long-numbers.ts";
import { McpProxy, type ProxyOptions } from "./proxy.ts";
import { findElicitation } from "./serve-client.ts";
import { LARGEST_MESSAGE_BYTES, unmarkResponse } from "./wire.ts";

export interface ListenOptions {
  readonly host: string;
  readonly port: number;
  /** Whoever connects acts with the gate's key and every server's credentials, so even loopback needs it. */
  readonly token: string;
  /** Few clients end their sessions. Past this many, the one that was used longest ago ends. */
  readonly mostSessions?: number;
}

const MOST_SESSIONS = 256;

interface Session {
  readonly transport: WebStandardStreamableHTTPServerTransport;
  readonly proxy: McpProxy;
}

function refuse(
  status: number,
  message: string,
  { id = null, ...error }: { id?: Json; code?: number; data?: Json } = {},
) {
  const body = { jsonrpc: "2.0", id, error: { code: ProtocolErrorCode.InvalidRequest, message, ...error } };
  return Response.json(body, { status, headers: status === 401 ? { "www-authenticate": "Bearer" } : {} });
}

async function readMessage(request: Request): Promise<Json | Response> {
  const body = await readRequestBody(request, LARGEST_MESSAGE_BYTES);
  if (body.tooLarge) return refuse(413, "A message is at most 128 MiB.");
  try {
    return JSON.parse(markNumbers(body.text));
  } catch {
    return refuse(400, "Post a JSON-RPC message.", { code: ProtocolErrorCode.ParseError });
  }
}

/** A page in a browser can reach loopback, under its own origin or by a name that it points there. */
function guard(request: Request, token: string, hosts: string[] | undefined): Response | undefined {
  const foreign =
    originValidationResponse(request, localhostAllowedOrigins()) ??
    (hosts && hostHeaderValidationResponse(request, hosts));
  if (foreign) return foreign;
  const [, given = ""] = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "") ?? [];
  if (timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer"))) return undefined;
  return refuse(401, 'Send the proxy\'s token, as "Authorization: Bearer TOKEN".');
}

/** Each has a run and servers of its own, so that nothing of one client's reaches another through a server's memory. */
class Sessions {
  readonly #settings: Settings<ProxyOptions>;
  readonly #most: number;
  /** In the order of their last use. */
  readonly #open = new Map<string, Session>();

  constructor(settings: Settings<ProxyOptions>, most: number) {
    this.#settings = settings;
    this.#most = most;
  }

  async answer(request: Request): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id === null) return this.#greet(request);
    const session = this.#open.get(id);
    if (!session) return refuse(404, "There is no such session. Initialize a new one.");
    this.#open.delete(id);
    this.#open.set(id, session);
    if (request.method !== "POST") return session.transport.handleRequest(request);
    const parsedBody = await readMessage(request);
    if (parsedBody instanceof Response) return parsedBody;
    return unmarkResponse(await session.transport.handleRequest(request, { parsedBody }));
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((id) => this.#end(id)));
  }

  async #greet(request: Request): Promise<Response> {
    const message = await readMessage(request);
    if (message instanceof Response) return message;
    if (!isInitializeRequest(message)) {
      // The 2026 protocol has no sessions, so nothing would keep two clients' runs apart. On this, a client falls back.
      return refuse(400, "This proxy keeps a run for each session. Start one with initialize.", {
        id: getField(message, "id"),
        code: ProtocolErrorCode.UnsupportedProtocolVersion,
        data: { supported: SUPPORTED_PROTOCOL_VERSIONS, requested: request.headers.get("mcp-protocol-version") ?? "" },
      });
    }
    const [oldest] = this.#open.keys();
    if (oldest !== undefined && this.#open.size >= this.#most) await this.#end(oldest);

    const id = randomUUID();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessionclosed: () => this.#end(id),
    });
    try {
      const proxy = await McpProxy.open({ ...this.#settings, elicitation: findElicitation(message) });
      this.#open.set(id, { transport, proxy });
      await (await proxy.describe())().connect(transport);
      const response = await transport.handleRequest(request, { parsedBody: message });
      if (!response.ok) await this.#end(id);
      return response;
    } catch (error) {
      await this.#end(id);
      this.#settings.log(`A session did not start: ${errorMessage(error)}`);
      return refuse(503, "The gate or a server is not available. The proxy's log says why.");
    }
  }

  async #end(id: string): Promise<void> {
    const session = this.#open.get(id);
    this.#open.delete(id);
    await session?.transport.close();
    await session?.proxy.close();
  }
}

/** Serves the proxy as streamable HTTP, at any path. */
export async function listenForClients(options: ProxyOptions, { host, port, token, mostSessions }: ListenOptions) {
  const sessions = new Sessions(resolveSettings(options), mostSessions ?? MOST_SESSIONS);
  const server = createServer();
  await once(server.listen(port, host), "listening").catch((cause) => {
    throw new Refusal("conflict", `The proxy cannot listen on port ${port} of ${host}: ${errorMessage(cause)}`, {
      cause,
    });
  });
  const bound = server.address() as AddressInfo;
  const name = bound.family === "IPv6" ? `[${bound.address}]` : bound.address;
  const isLoopback = name === "[::1]" || name.startsWith("127.");
  const hosts = isLoopback ? [name, ...localhostAllowedHostnames()] : undefined;
  const answer = (request: Request) => guard(request, token, hosts) ?? sessions.answer(request);
  server.on("request", getRequestListener(answer, { overrideGlobalObjects: false }));
  return {
    url: `http://${name}:${bound.port}/mcp`,
    isLoopback,
    async close() {
      server.close();
      await sessions.endAll();
      server.closeAllConnections();
    },
  };
}
