import { type Command, InvalidArgumentError } from "commander";
import { Refusal } from "../../flow/refusal.ts";
import { parseDuration } from "../../ledger/format/duration.ts";
import { VERSION } from "../../sdk/version.ts";
import { parseHttpUrl, parseServerAddress, type ServerOptions, withServerOptions } from "../mcp-options.ts";

interface Options extends ServerOptions {
  readonly system?: string;
  readonly person?: string;
  readonly conversation?: string;
  readonly idle?: number;
  readonly maxSteps?: number;
  readonly maxMemory?: number;
  readonly preFilter?: string;
}

/** The longest that a timer can wait is under 25 days. */
const LONGEST_IDLE_MS = 24 * 86_400_000;

function parseIdle(text: string): number {
  try {
    return Math.min(parseDuration(text) * 1000, LONGEST_IDLE_MS);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

export function register(program: Command): void {
  withServerOptions(program.command("mcp"))
    .description("put an MCP server behind the gate; reads FLOWLEDGER_URL and FLOWLEDGER_KEY")
    .option("--system <name>")
    .option("--person <email>", "whom the run acts for")
    .option("--conversation <id>", "share one run among proxies, and keep it over restarts")
    .option("--idle <duration>", "stop the server when it is unused for so long (default: 30m)", parseIdle)
    .option("--max-steps <n>", "requests to the server (default: 10000)", parseCount)
    .option("--max-memory <mib>", "for all the server's processes (default: 1024)", parseCount)
    .option("--pre-filter <url>", "a classifier's /predict endpoint", parseHttpUrl)
    .option("--data <dir>", "taken, as by every command, and not needed")
    .action(async (command: string[], options: Options) => {
      const server = parseServerAddress(command, options);
      if (!server) throw new Refusal("invalid", "Name the server: a command after --, or a --url.");
      const { system, person, conversation, idle, maxSteps, maxMemory, preFilter } = options;
      const { serveProxy } = await import("../../sdk/mcp/serve.ts");
      await serveProxy({
        server,
        version: VERSION,
        system,
        person,
        conversation,
        limits: { idleMs: idle, steps: maxSteps, memoryBytes: maxMemory && maxMemory * 1024 ** 2 },
        preFilter: preFilter === undefined ? undefined : { url: preFilter },
      });
    });
}
