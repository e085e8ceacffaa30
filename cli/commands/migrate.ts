import type { Command } from "commander";
import { grantServerRights } from "../../db/grants.ts";
import { upgrade } from "../../db/migrate.ts";
import { connect } from "../../db/open.ts";
import { Refusal } from "../../flow/refusal.ts";
import { counted } from "../../flow/wording.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { showMigration } from "../show-migration.ts";
import { processTerminal } from "../terminal.ts";

/** Against Postgres it reads no key and no data folder, so it can run where the owner's password is and they are not. */
async function run({ data, grant }: DataOptions & { grant?: string }): Promise<void> {
  const url = process.env.DATABASE_URL;
  if (grant !== undefined && !url) throw new Refusal("invalid", "Roles need a Postgres server: set DATABASE_URL.");
  const connections = await connect({ url, folder: data });
  try {
    const applied = counted(await upgrade(connections, showMigration()), "migration");
    processTerminal.print(`Applied ${applied}. The ${url ? "" : "embedded "}database is up to date.`);
    if (grant === undefined) return;
    await grantServerRights(connections.sql, grant);
    processTerminal.print(`${grant} has the rights that a server needs.`);
  } finally {
    await connections.close();
  }
}

export function register(program: Command): void {
  program
    .command("migrate")
    .description("bring the database's schema up to date, as the role that owns it")
    .option("--grant <role>", "also give this role what a server needs, and no more")
    .addOption(dataOption())
    .action(run);
}
