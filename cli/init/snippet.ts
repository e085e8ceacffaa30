import type { ServerAddress } from "../../sdk/mcp/upstream.ts";

const GOVERN = [
  "Put your tools behind the gate, once for each turn, and use agent.model and agent.tools:",
  '  import { govern } from "flowledger/sdk";',
  "  const agent = govern(tools, { model, prompt, person, conversation });",
  'With no model of the AI SDK, pass context: "complete" if all that your model is given goes through the agent.',
];

/** What the user adds to their agent. Headers may hold secrets, so only their names are repeated. */
export function snippetFor(system: string, server: ServerAddress | undefined): string[] {
  if (!server) return GOVERN;
  const target =
    "url" in server
      ? ["--url", server.url, ...Object.keys(server.headers).flatMap((name) => ["--header", `${name}: VALUE`])]
      : ["--", ...server.command];
  const entry = { command: "npx", args: ["flowledger", "mcp", "--system", system, ...target] };
  return [
    "Have your MCP client start this in place of the server, with the two lines above as its env:",
    `  ${JSON.stringify(entry)}`,
  ];
}
