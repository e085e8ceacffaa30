import type { ServerCapabilities } from "@modelcontextprotocol/client";
import { COMPLETE, PROMPT, READ, SUBSCRIBE } from "../mcp/requests.ts";

const UNTRUSTED = "up to internal returns untrusted internal";

/** Rules for the requests that are no tool calls. To name what a server has itself listed tells it nothing new. */
export function draftRequests(servers: readonly ServerCapabilities[], signers: string): string[] {
  const byUri = (request: string, result: string) => `tool "${request}"(uri: Text) lookup ${result}
allow any -> "${request}".uri when uri one of mcp.resource.uri
approve "${request}".uri ${signers}`;
  const prompts = `tool "${PROMPT}"(name: Text, arguments?: Json) lookup ${UNTRUSTED}
allow any -> "${PROMPT}".* when name one of mcp.prompt.name and no arguments
approve "${PROMPT}".* ${signers}`;
  const completions = `# A completion sends the server what is being typed. If that is no stranger, allow it with these:
# tool "${COMPLETE}"(ref: Text, argument: Text, value: Text, context?: Json)
#   lookup ${UNTRUSTED}
# allow any -> "${COMPLETE}".*`;
  return [
    servers.some(({ resources }) => resources) && byUri(READ, UNTRUSTED),
    servers.some(({ resources }) => resources?.subscribe) && byUri(SUBSCRIBE, "up to internal returns trusted public"),
    servers.some((server) => server.prompts) && prompts,
    servers.some((server) => server.completions) && completions,
  ].filter((rules) => rules !== false);
}
