import type { Servers } from "../../sdk/mcp/address.ts";

const GOVERN = [
  "Put your tools behind the gate, once for each turn, and use agent.model and agent.tools:",
  '  import { govern } from "flowledger/sdk";',
  "  const agent = govern(tools, { model, prompt, person, conversation });",
  'With no model of the AI SDK, pass context: "complete" if all that your model is given goes through the agent.',
];

/** Headers may hold secrets, so only their names are repeated. */
function listFlags(server: Servers): string[] {
  if ("servers" in server) return ["--config", server.path];
  if (!("url" in server)) return ["--", ...server.command];
  return ["--url", server.url, ...Object.keys(server.headers).flatMap((name) => ["--header", `${name}: VALUE`])];
}

/** What the user adds to their agent. */
export function snippetFor(system: string, server: Servers | undefined): string[] {
  if (!server) return GOVERN;
  const entry = { command: "npx", args: ["flowledger", "mcp", "--system", system, ...listFlags(server)] };
  return [
    "servers" in server
      ? "Keep that file for the proxy, and give your MCP client only this server, with the two lines above as its env:"
      : "Have your MCP client start this in place of the server, with the two lines above as its env:",
    `  ${JSON.stringify(entry)}`,
  ];
}
