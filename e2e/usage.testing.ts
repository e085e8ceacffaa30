import { Command } from "commander";
import { commandNames, loadCommand } from "../cli/command-files.ts";

const FILES = await Promise.all(commandNames().map(loadCommand));

/** What stands for the reader's own value: `NAME`, `R…`, `$KEY`. */
const isPlaceholder = (word) => /^[A-Z][A-Z_]*$|…|^\$/.test(word);

function disarm(command, isWhole) {
  if (command.commands.length === 0 || command._actionHandler || !isWhole) command.action(() => undefined);
  for (const part of [...command.options, ...command.registeredArguments]) {
    const { parseArg } = part;
    if (parseArg) part.parseArg = (word, before) => (isPlaceholder(word) ? before : parseArg(word, before));
  }
  if (!isWhole) {
    for (const argument of command.registeredArguments) argument.required = false;
    for (const option of command.options) {
      Object.assign(option, { mandatory: false, optional: option.required, required: false });
    }
  }
  for (const inner of command.commands) disarm(inner, isWhole);
}

/**
 * What the command's own parser says against these words, with nothing run. A mention inside a sentence need not be
 * whole: it may leave out what is required.
 */
export function usageErrorOf(words, { isWhole }) {
  const silent = { writeOut() {}, writeErr() {} };
  const program = new Command().version("0").enablePositionalOptions().exitOverride().configureOutput(silent);
  for (const file of FILES) file.register(program);
  disarm(program, isWhole);
  try {
    program.parse(
      words.filter((word) => word !== "…").map((word) => word.replace(/^\[|\]$/g, "")),
      { from: "user" },
    );
    return undefined;
  } catch (error) {
    // Some flags read their file as they are parsed, and the file is the reader's.
    return error.exitCode === 0 || error.code === "ENOENT" ? undefined : error.message;
  }
}
