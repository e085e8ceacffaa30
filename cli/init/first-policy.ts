import { Refusal } from "../../flow/refusal.ts";
import { catalogPolicy } from "../../gate-worker/agents/index.ts";
import { readTraceFile } from "../../sdk/import/trace-files.ts";
import { draftPolicy } from "../../sdk/init/draft-policy.ts";
import { describeServers, toolsOfFile } from "../../sdk/init/read-tools.ts";
import { shapesOfTraces } from "../../sdk/init/tool-shape.ts";
import type { Servers } from "../../sdk/mcp/address.ts";
import { VERSION } from "../../sdk/version.ts";
import { filesAt } from "../import/import-files.ts";

export interface PolicyOptions {
  readonly tools?: string;
  readonly traces?: string[];
  readonly policy?: string;
  readonly trustDescriptions?: boolean;
}

function tracesAt(paths: readonly string[]) {
  return filesAt(paths, process.cwd()).flatMap(({ name, path }) => {
    try {
      return readTraceFile(path);
    } catch (cause) {
      throw new Refusal("invalid", `${name}: ${(cause as Error).message}`, { cause });
    }
  });
}

/** The text that a new system starts with: one that was named, or a draft. */
export async function firstPolicy(options: PolicyOptions, server: Servers | undefined): Promise<string> {
  const { tools, traces, policy, trustDescriptions = false } = options;
  if (policy !== undefined) return catalogPolicy(policy).text;
  if (tools !== undefined) return draftPolicy(await toolsOfFile(tools));
  if (traces !== undefined) return draftPolicy(shapesOfTraces(tracesAt(traces)));
  if (!server) {
    throw new Refusal(
      "invalid",
      "Say what to draft from: --tools, --traces, an MCP server after --, at a --url or in a --config, or a --policy.",
    );
  }
  const { tools: offered, ...said } = await describeServers(server, VERSION);
  return draftPolicy(offered, { ...said, areTrusted: trustDescriptions });
}
