import {
  Client,
  type ClientCapabilities,
  isJSONRPCErrorResponse,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { parseContent } from "../../flow/content/parse.ts";
import { Refusal } from "../../flow/refusal.ts";
import { errorMessage } from "../../flow/wording.ts";
import { type Launch, startChildServer } from "../kernels/child-server.ts";
import type { Resident } from "../kernels/door.ts";
import { nameServer, type RemoteServer, type ServerAddress } from "./address.ts";
import { createAuthorizedFetch } from "./oauth/authorized-fetch.ts";
import { SIGN_IN_MS } from "./oauth/callback.ts";
import type { Person } from "./oauth/sign-in.ts";
import { keepNumbers, openLines } from "./wire.ts";

export interface Upstream extends Resident {
  readonly client: Client;
}

export interface Connecting extends Person {
  readonly version: string;
  /** What the proxy's own client can ask of its user. Sampling and roots are never offered. */
  readonly elicitation?: ClientCapabilities["elicitation"];
  readonly onMemory?: (bytes: number) => void;
  /** Sets handlers, before the server can send anything. */
  readonly prepare?: (client: Client) => void;
}

type Era = "auto" | "legacy";

/** The library's 64 would cut off a server that lists its resources in small pages. */
const MOST_PAGES = 1000;

async function connect(transport: Transport, mode: Era, connecting: Connecting, end?: () => Promise<unknown>) {
  const { version, elicitation, prepare, log } = connecting;
  const client = new Client(
    { name: "flowledger", version },
    {
      versionNegotiation: { mode },
      capabilities: elicitation ? { elicitation } : {},
      listMaxPages: MOST_PAGES,
      // By default it writes to standard output, which is the client's.
      logger: { debug() {}, warn: (line) => log(String(line)) },
    },
  );
  const close = async () => {
    await end?.();
    await client.close();
    await transport.close();
  };
  try {
    prepare?.(client);
    await client.connect(transport, { timeout: SIGN_IN_MS });
    return { client, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function connectLocal(server: Launch, connecting: Connecting): Promise<Upstream> {
  const start = async (mode: Era) => {
    const child = await startChildServer(server, connecting.onMemory ?? (() => undefined));
    return connect(openLines(child.output, child.input), mode, connecting, async () => child.close());
  };
  // Some servers exit on the newer protocol's probe, so it is kept for those that refuse the older.
  return start("legacy").catch((error) => {
    if (error instanceof ProtocolError && error.code === ProtocolErrorCode.UnsupportedProtocolVersion)
      return start("auto");
    throw error;
  });
}

async function connectRemote(server: RemoteServer, connecting: Connecting): Promise<Upstream> {
  const url = new URL(server.url);
  const options = {
    requestInit: { headers: server.headers },
    fetch: keepNumbers(createAuthorizedFetch(server, connecting)),
  };
  const connectSse = () => connect(new SSEClientTransport(url, options), "legacy", connecting);
  if (server.isSse) return connectSse();
  const transport = new StreamableHTTPClientTransport(url, options);
  const endSession = () => transport.terminateSession().catch(() => undefined);
  return connect(transport, "auto", connecting, endSession).catch((error) => {
    // This is how the protocol tells a client to find a server of the older transport.
    if (!(error instanceof SdkHttpError && [400, 404, 405].includes(error.status))) throw error;
    return connectSse().catch(() => Promise.reject(error));
  });
}

export async function connectUpstream(address: ServerAddress, connecting: Connecting): Promise<Upstream> {
  try {
    return await ("url" in address ? connectRemote(address, connecting) : connectLocal(address, connecting));
  } catch (cause) {
    const hint = address.name ? ' To go on without it, give it "disabled": true.' : "";
    if (cause instanceof Refusal && !address.name) throw cause;
    const why = errorMessage(cause).replace(/\.?$/, ".");
    throw new Refusal("conflict", `${nameServer(address)} did not answer: ${why}${hint}`, { cause });
  }
}

/** The protocol says 404. Servers that were built on its own examples say 400. Neither has run the request. */
export const isUnknownSession = (error: unknown): boolean =>
  error instanceof SdkHttpError && (error.status === 404 || (error.status === 400 && /session/i.test(error.message)));

/** A server of 2026 sends some of its errors under an HTTP status, and the library then leaves them unread. */
export function findProtocolError(error: unknown): ProtocolError | undefined {
  if (error instanceof ProtocolError) return error;
  const body = error instanceof SdkHttpError ? parseContent("json", String(error.data.text)) : undefined;
  return isJSONRPCErrorResponse(body)
    ? new ProtocolError(body.error.code, body.error.message, body.error.data)
    : undefined;
}
