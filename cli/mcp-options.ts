import { type Command, InvalidArgumentError } from "commander";
import { Refusal } from "../flow/refusal.ts";
import type { ServerAddress } from "../sdk/mcp/upstream.ts";

export interface ServerOptions {
  readonly url?: string;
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
    .option("--header <header>", 'sent to that server, as "Name: value"; may be repeated', addHeader);
}

export function parseServerAddress(
  command: readonly string[],
  { url, header = {} }: ServerOptions,
): ServerAddress | undefined {
  if (url !== undefined && command.length > 0) throw new Refusal("invalid", "Give a command or a --url, not both.");
  if (url !== undefined) return { url, headers: header };
  return command.length > 0 ? { command } : undefined;
}
