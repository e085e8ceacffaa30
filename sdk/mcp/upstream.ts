import { Client, StreamableHTTPClientTransport, type Tool } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { Refusal } from "../../flow/refusal.ts";
import { errorMessage } from "../../flow/wording.ts";
import { startChildServer } from "../kernels/child-server.ts";
import type { Resident } from "../kernels/door.ts";

export type ServerAddress =
  | { readonly command: readonly string[] }
  | { readonly url: string; readonly headers: Readonly<Record<string, string>> };

export interface Upstream extends Resident {
  readonly client: Client;
}

async function transportTo(address: ServerAddress, onMemory: (bytes: number) => void) {
  if ("url" in address) {
    const requestInit = { headers: address.headers };
    const transport = new StreamableHTTPClientTransport(new URL(address.url), { requestInit });
    return { transport, close: () => transport.terminateSession().catch(() => undefined) };
  }
  const child = await startChildServer(address.command, onMemory);
  // Despite its name, this is lines of JSON-RPC over any two streams. The client's own would spawn the process itself.
  return { transport: new StdioServerTransport(child.output, child.input), close: child.close };
}

/** It offers no sampling, elicitation or roots, by which a server could speak to the model unrecorded. */
export async function connectUpstream(
  address: ServerAddress,
  version: string,
  onMemory: (bytes: number) => void = () => undefined,
): Promise<Upstream> {
  // Some stdio servers exit on the newer protocol's probe.
  const versionNegotiation = { mode: "url" in address ? "auto" : "legacy" } as const;
  const client = new Client({ name: "flowledger", version }, { versionNegotiation });
  const opened = await transportTo(address, onMemory);
  const close = async () => {
    await opened.close();
    await client.close();
  };
  try {
    await client.connect(opened.transport);
    return { client, close };
  } catch (cause) {
    await close();
    throw new Refusal("conflict", `The MCP server did not answer: ${errorMessage(cause)}`, { cause });
  }
}

/** All that a server says of itself and its tools. A policy pins each of these by its digest. */
export async function readDescriptions({
  client,
}: Upstream): Promise<{ tools: Tool[]; instructions: string | undefined }> {
  const hasTools = client.getServerCapabilities()?.tools !== undefined;
  return {
    tools: hasTools ? (await client.listTools()).tools : [],
    instructions: client.getInstructions() || undefined,
  };
}
