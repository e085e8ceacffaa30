import { Command, CommanderError } from "commander";
import { VERSION } from "../sdk/version.ts";
import { commandNames, loadCommand } from "./command-files.ts";
import { EXIT, reportFailure } from "./exit.ts";
import { processTerminal } from "./terminal.ts";

const program = new Command("flowledger")
  .description("An information-flow gate, audit ledger and forensic explorer for AI agents")
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help for usage.")
  .exitOverride();

// A reader such as `head` may close the pipe early, which is no failure of ours.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  // The version needs no command, and to load them all takes a second.
  const names = ["--version", "-V"].includes(process.argv[2] ?? "") ? [] : commandNames();
  const asked = names.filter((name) => name === process.argv[2]);
  for (const name of asked.length > 0 ? asked : names) (await loadCommand(name)).register(program);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  else process.exitCode = reportFailure(processTerminal, error);
}
