import { Refusal } from "../../flow/refusal.ts";
import { catalogPolicy } from "../../gate-worker/agents/index.ts";
import { readTraceFile } from "../../sdk/import/trace-files.ts";
import { draftPolicy } from "../../sdk/init/draft-policy.ts";
import { toolsOfFile, toolsOfServer } from "../../sdk/init/read-tools.ts";
import { shapesOfTraces } from "../../sdk/init/tool-shape.ts";
import type { ServerAddress } from "../../sdk/mcp/upstream.ts";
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
export async function firstPolicy(options: PolicyOptions, server: ServerAddress | undefined): Promise<string> {
  const { tools, traces, policy, trustDescriptions = false } = options;
  if (policy !== undefined) return catalogPolicy(policy).text;
  if (tools !== undefined) return draftPolicy(await toolsOfFile(tools));
  if (traces !== undefined) return draftPolicy(shapesOfTraces(tracesAt(traces)));
  if (!server) {
    throw new Refusal(
      "invalid",
      "Say what to draft from: --tools, --traces, an MCP server after -- or at a --url, or a --policy.",
    );
  }
  const described = await toolsOfServer(server, VERSION);
  return draftPolicy(described.tools, { digests: described.digests, areTrusted: trustDescriptions });
}
