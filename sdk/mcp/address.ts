import type { Launch } from "../kernels/child-server.ts";

/** A client that was registered by hand, for an authorization server that registers none by itself. */
export interface OAuthClient {
  readonly clientId?: string | undefined;
  readonly clientSecret?: string | undefined;
  readonly callbackPort?: number | undefined;
  readonly scope?: string | undefined;
}

export interface RemoteServer {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** It speaks HTTP with SSE, which came before streamable HTTP. */
  readonly isSse?: boolean | undefined;
  readonly oauth?: OAuthClient | undefined;
}

export type ServerAddress = (Launch | RemoteServer) & {
  /** Its key in a config file, in the letters that a tool's name may have. */
  readonly name?: string | undefined;
  readonly includeTools?: readonly string[] | undefined;
  readonly excludeTools?: readonly string[] | undefined;
};

export interface ServerFile {
  readonly path: string;
  readonly servers: readonly ServerAddress[];
}

/** What stands behind one proxy. */
export type Servers = ServerAddress | ServerFile;

export const listServers = (given: Servers): readonly ServerAddress[] => ("servers" in given ? given.servers : [given]);

export const offersTool = ({ includeTools, excludeTools }: ServerAddress, tool: string): boolean =>
  (includeTools?.includes(tool) ?? true) && !excludeTools?.includes(tool);

export const nameServer = ({ name }: ServerAddress): string => (name ? `The MCP server "${name}"` : "The MCP server");
