import { realpathSync } from "node:fs";
import type { Command } from "commander";
import { requireSystem } from "../../flow/governance/state.ts";
import { printable } from "../../flow/wording.ts";
import { task } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";

interface Options {
  readonly system?: string;
  readonly model?: string;
  readonly json?: boolean;
}

const run = task("refine", async (services, { system: named, model, json }: Options, terminal) => {
  const { refine } = await import("../change/run-refine.ts");
  const { governance } = services.gate;
  let count = 0;
  for (const system of named === undefined ? [...governance.systems.keys()] : [requireSystem(governance, named).name]) {
    for (const filed of await refine(services, system, model)) {
      const fate = "refusal" in filed ? `Not filed. ${filed.refusal}` : filed.url;
      terminal.print(
        json ? JSON.stringify({ system, ...filed }) : `${system}: ${printable(filed.summary)}\n  ${printable(fate)}`,
      );
      count++;
    }
  }
  if (count === 0) terminal.note("The ledger suggests no change.");
});

export function register(program: Command): void {
  program
    .command("refine")
    .description(
      "look for repeated approvals, unused rules and undeclared tools, and propose changes with their evidence",
    )
    .option("--system <name>", "by default, every system")
    .option("--model <file>", "a module whose default export is an AI SDK model, to draft the proposals", (file) =>
      realpathSync(file),
    )
    .option("--json")
    .addOption(dataOption())
    .action((options: DataOptions & Options) => run(options, options));
}
