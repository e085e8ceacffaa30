import type { ServerCapabilities, Tool } from "@modelcontextprotocol/client";
import { listServers, offersTool, type Servers } from "./address.ts";
import { Names, prefixName } from "./names.ts";
import { type Connecting, connectUpstream } from "./upstream.ts";

export interface Survey {
  /** By the names that the proxy gives them. */
  readonly tools: readonly Tool[];
  /** All that the servers say of themselves and their tools. A policy pins each of these by its digest. */
  readonly said: readonly (Tool | string)[];
  readonly capabilities: readonly ServerCapabilities[];
}

/** Starts each server once, outside any run, and asks what it offers. A person signs in now where one is needed. */
export async function surveyServers(given: Servers, connecting: Connecting): Promise<Survey> {
  const servers = [];
  for (const address of listServers(given)) {
    const upstream = await connectUpstream(address, connecting);
    try {
      const { client } = upstream;
      const tools = (await client.listTools()).tools.filter(({ name }) => offersTool(address, name));
      const [instructions, capabilities = {}] = [client.getInstructions(), client.getServerCapabilities()];
      servers.push({ address, tools, instructions, capabilities });
    } finally {
      await upstream.close();
    }
  }
  const names = new Names(servers, prefixName);
  for (const server of servers) for (const { name } of server.tools) names.claim(server, name);
  return {
    tools: servers.flatMap((server) => server.tools.map((tool) => ({ ...tool, name: names.give(server, tool.name) }))),
    said: servers.flatMap(({ tools, instructions }) => [...tools, ...(instructions ? [instructions] : [])]),
    capabilities: servers.map(({ capabilities }) => capabilities),
  };
}
