import { type Command, InvalidArgumentError } from "commander";
import { Refusal } from "../flow/refusal.ts";
import type { Servers } from "../sdk/mcp/address.ts";

export interface ServerOptions {
  readonly url?: string;
  readonly config?: string;
  readonly header?: Record<string, string>;
}

export function parseHttpUrl(text: string): string {
  if (!/^https?:$/.test(URL.parse(text)?.protocol ?? "")) throw new InvalidArgumentError("Give an http or https URL.");
  return text;
}

function addHeader(text: string, headers: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([\w-]+):\s*(.+)$/.exec(text) ?? [];
  if (!name || !value) throw new InvalidArgumentError('Write it as "Name: value".');
  return { ...headers, [name]: value };
}

/** How `mcp` and `init` are told of an MCP server. */
export function withServerOptions(command: Command): Command {
  return command
    .argument("[command...]", "after --, the command that starts an MCP server on stdio")
    .option("--url <url>", "a streamable HTTP server, in place of a command", parseHttpUrl)
    .option("--header <header>", 'sent to that server, as "Name: value"; may be repeated', addHeader)
    .option("--config <file>", "a client's mcpServers file, for all its servers as one");
}

export async function findServers(
  command: readonly string[],
  { url, header, config }: ServerOptions,
): Promise<Servers | undefined> {
  if ([command[0], url, config].filter((given) => given !== undefined).length > 1) {
    throw new Refusal("invalid", "Give only one of a command, a --url and a --config.");
  }
  if (header && config !== undefined)
    throw new Refusal("invalid", 'With --config, give each server its own "headers".');
  if (config !== undefined) return (await import("../sdk/mcp/config/read-config.ts")).readConfig(config);
  if (url !== undefined) return { url, headers: header ?? {} };
  return command.length > 0 ? { command } : undefined;
}
