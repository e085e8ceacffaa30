import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { counted } from "../../flow/wording.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { processTerminal as terminal } from "../terminal.ts";

async function move({ data, to, json }: DataOptions & { to: string; json?: boolean }): Promise<void> {
  const { moveToServer, oldCopyPath } = await import("../../ledger/move.ts");
  const folder = resolve(data);
  const { size, root } = await moveToServer({ folder, url: to, onProgress: terminal.progress });
  terminal.print(json ? JSON.stringify({ size, root }) : `Moved ${counted(size, "event")}. The root is still ${root}`);
  terminal.note(`From now on set DATABASE_URL, and keep --data ${data}.`);
  terminal.note(`Delete ${oldCopyPath(folder)} once Postgres is backed up: no erasure reaches it.`);
}

export function register(program: Command): void {
  program
    .command("move")
    .description("move the embedded database to an empty one on Postgres, with the same root hash")
    .addOption(new Option("--to <url>", "the database on Postgres").env("DATABASE_URL").makeOptionMandatory())
    .option("--json")
    .addOption(dataOption())
    .action(move);
}
