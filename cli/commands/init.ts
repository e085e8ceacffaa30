import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { type Mode, systemName } from "../../flow/events/scalars.ts";
import { parsePolicy } from "../../flow/policy/parse.ts";
import { Refusal } from "../../flow/refusal.ts";
import { setupTask } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import type { PolicyOptions } from "../init/first-policy.ts";
import { type Onboarding, onboard } from "../init/onboard.ts";
import { snippetFor } from "../init/snippet.ts";
import { findServers, type ServerOptions, withServerOptions } from "../mcp-options.ts";

interface Input extends Onboarding {
  /** Where a drafted policy is saved. */
  readonly draft: string | undefined;
  readonly snippet: readonly string[];
}

/** All but the two variables is a comment, so the output can be saved as an env file. */
const init = setupTask("init", async (services, input: Input, terminal) => {
  const { key, link } = await onboard(services, input);
  const comment = (...lines: readonly string[]) => terminal.print(lines.map((line) => `# ${line}`).join("\n"));
  comment(`Created system ${input.name} in ${input.mode} mode. The key is shown only this once.`);
  terminal.print(`FLOWLEDGER_URL=${services.publicUrl}\nFLOWLEDGER_KEY=${key}`);
  comment(...input.snippet, 'With "flowledger serve" running, sign in at:', `  ${link}`);
  if (input.draft !== undefined) comment(`The drafted policy is in ${input.draft}.`);
});

function saveDraft(path: string, policy: string): void {
  if (existsSync(path) && readFileSync(path, "utf8") !== policy) {
    throw new Refusal("conflict", `${path} exists, and is not this draft. Use it with --policy, or move it away.`);
  }
  writeFileSync(path, policy);
}

export function register(program: Command): void {
  withServerOptions(program.command("init").argument("<name>", "the new system's name"))
    .description("draft a strict policy, create a system and its key, and print what the agent needs")
    .addOption(
      new Option("--tools <file>", "tool schemas as JSON, or a module of AI SDK tools").conflicts(["traces", "url"]),
    )
    .addOption(new Option("--traces <path...>", "transcripts of the agent").conflicts("url"))
    .addOption(
      new Option("--policy <policy>", "in place of a draft: a name from the catalog, or a path").conflicts([
        "tools",
        "traces",
      ]),
    )
    .option("--trust-descriptions", "pin the MCP server's descriptions, as they are now, as trusted")
    .addOption(new Option("--mode <mode>").choices(["enforce", "observe"]).default("enforce"))
    .addOption(dataOption())
    .action(
      async (
        name: string,
        command: string[],
        options: DataOptions & ServerOptions & PolicyOptions & { mode: Mode },
      ) => {
        const [fault] = systemName.safeParse(name).error?.issues ?? [];
        if (fault) throw new Refusal("invalid", `${fault.message}.`);
        const server = await findServers(command, options);
        if (server && (options.tools ?? options.traces)) throw new Refusal("invalid", "Draft from one thing only.");

        const { firstPolicy } = await import("../init/first-policy.ts");
        const policy = await firstPolicy(options, server);
        const draft = options.policy === undefined ? resolve(`${name}.flow`) : undefined;
        if (draft) saveDraft(draft, policy);
        parsePolicy(policy);
        const attests = [
          "tool.description",
          ...(server ? ["mcp.resource", "mcp.prompt"] : ["system.prompt", "user.prompt"]),
        ];
        await init(options, { name, mode: options.mode, policy, attests, draft, snippet: snippetFor(name, server) });
      },
    );
}
