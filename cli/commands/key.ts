import type { Command } from "commander";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { describeMissingContent } from "../../flow/governance/recovery.ts";
import { printable } from "../../flow/wording.ts";
import { createKey, listKeys, revokeKey } from "../../gate-worker/governance/index.ts";
import { setupTask, task } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";

const create = setupTask("key create", async (services, input: { name: string; rights: string[] }, terminal) => {
  terminal.print((await createKey(services, CONSOLE, input)).secret);
});

const revoke = task("key revoke", async (services, { id }: { id: string }, terminal) => {
  await revokeKey(services, CONSOLE, id);
  terminal.print(`Revoked ${id}.`);
});

const list = task("key list", async (services, { json }: { json?: boolean }, terminal) => {
  for (const { created, revoked, name: kept } of await listKeys(services)) {
    const name = kept ?? `(${describeMissingContent(services.gate.governance, created.index)})`;
    const { key: id, rights } = created.body;
    const line = [id, printable(name), revoked ? "revoked" : rights.join(" ")].join("\t");
    terminal.print(json ? JSON.stringify({ id, name, rights, revoked: revoked !== undefined }) : line);
  }
});

export function register(program: Command): void {
  const key = program.command("key").description("create, list and revoke API keys");

  key
    .command("create <name>")
    .description("print a new key. It is shown only this once")
    .requiredOption(
      "--right <right...>",
      "gate:SYSTEM, attest:SOURCE, feed:SYSTEM/LIST, plan, import, report, audit or propose",
    )
    .addOption(dataOption())
    .action((name: string, options: DataOptions & { right: string[] }) =>
      create(options, { name, rights: options.right }),
    );

  key
    .command("list")
    .description("each key's id, name and rights")
    .option("--json")
    .addOption(dataOption())
    .action((options: DataOptions & { json?: boolean }) => list(options, { json: options.json }));

  key
    .command("revoke <id>")
    .description("revoke a key. Its next request is refused")
    .addOption(dataOption())
    .action((id: string, options: DataOptions) => revoke(options, { id }));
}
