import { readdirSync } from "node:fs";
import { extname } from "node:path";
import type { Command } from "commander";

/** Each command is one file in `commands/`, named for it, so a command loads no other command's libraries. */
interface CommandFile {
  register(program: Command): void;
}

const FOLDER = new URL("./commands/", import.meta.url);
const EXTENSION = extname(import.meta.url);

export function commandNames(): string[] {
  const names = readdirSync(FOLDER)
    .filter((file) => file.endsWith(EXTENSION))
    .map((file) => file.slice(0, -EXTENSION.length));
  return names.filter((name) => !name.includes(".")).sort();
}

export function loadCommand(name: string): Promise<CommandFile> {
  if (!commandNames().includes(name)) throw new Error(`There is no command "${name}"`);
  return import(new URL(name + EXTENSION, FOLDER).href);
}
