import { setTimeout } from "node:timers/promises";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type JSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { getField, isList, type Json } from "../../flow/json.ts";
import { McpProxy, type ProxyOptions } from "./proxy.ts";

/** A client speaks as soon as it has started the proxy. A person who tries the command out does not. */
const GREETING_MS = 2000;

/** From a client's first message, in either protocol. */
export function findElicitation(message: unknown): ClientCapabilities["elicitation"] {
  const params = getField(message as Json, "params");
  const declared =
    getField(params, "capabilities") ?? getField(getField(params, "_meta"), CLIENT_CAPABILITIES_META_KEY);
  return getField(declared, "elicitation") as ClientCapabilities["elicitation"];
}

/** The library answers `subscriptions/listen` itself, so its resources are decided before it sees the request. */
async function decideSubscriptions(proxy: McpProxy, message: JSONRPCMessage): Promise<void> {
  const filter = getField(getField(message as Json, "params"), "notifications");
  const uris = getField(filter, "resourceSubscriptions");
  if (isList(uris)) Object.assign(filter as object, { resourceSubscriptions: await proxy.subscribe(uris.map(String)) });
}

/** Serves one client, of either protocol. The servers start once it has said what it can do. */
export async function serveClient(options: ProxyOptions, transport: Transport): Promise<{ close(): Promise<void> }> {
  let greet: (message: JSONRPCMessage) => void = () => undefined;
  const greeting = new Promise<JSONRPCMessage>((resolve) => {
    greet = resolve;
  });
  const started = Promise.race([greeting, setTimeout(GREETING_MS)]).then(async (first) => {
    const proxy = await McpProxy.open({ ...options, elicitation: findElicitation(first) });
    const createServer = await proxy.describe().catch((error) => proxy.close().then(() => Promise.reject(error)));
    return { proxy, createServer };
  });

  const served = serveStdio(async (serving) => (await started).createServer(serving), { transport });
  const deliver = transport.onmessage;
  transport.onmessage = (message) => {
    greet(message);
    if (!("method" in message) || message.method !== "subscriptions/listen") return deliver?.(message);
    started
      .then(({ proxy }) => decideSubscriptions(proxy, message))
      .then(
        () => deliver?.(message),
        () => undefined,
      );
  };

  const { proxy } = await started.catch((error) => served.close().then(() => Promise.reject(error)));
  return { close: () => served.close().finally(() => proxy.close()) };
}
