import { mkdirSync, readdirSync } from "node:fs";
import { Argument, type Command } from "commander";
import { Refusal } from "../../flow/refusal.ts";
import { addPrivateKey, writeKeySet } from "../../ledger/key-folder.ts";
import { readKeys } from "../../ledger/keys.ts";
import { processTerminal } from "../terminal.ts";

async function create(dir: string): Promise<void> {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  if (readdirSync(dir).length > 0) throw new Refusal("conflict", `${dir} is not empty, and keys are never replaced.`);
  await writeKeySet(dir);
  processTerminal.print(`Wrote the keys of ${readKeys(dir).origin} to ${dir}. They are for one log only.`);
  processTerminal.print("Back them up: without them, its content cannot be read and it cannot go on.");
}

async function add(which: "log-key" | "anchor-key", dir: string): Promise<void> {
  readKeys(dir);
  const path = await addPrivateKey(dir, which === "log-key" ? "log" : "anchor");
  processTerminal.print(`Wrote ${path}. Once every instance has it, run "flowledger anchor rotate ${which}".`);
}

export function register(program: Command): void {
  const keyset = program.command("keyset").description("make the log's keys beforehand, for FLOWLEDGER_KEYS_DIR");
  keyset.command("create <dir>").description("write the keys of a new log to an empty folder").action(create);
  keyset
    .command("add")
    .description("write the key that the next rotation takes")
    .addArgument(new Argument("<key>").choices(["log-key", "anchor-key"]))
    .argument("<dir>")
    .action(add);
}
