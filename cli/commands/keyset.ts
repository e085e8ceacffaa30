import { mkdirSync, readdirSync } from "node:fs";
import { Argument, type Command } from "commander";
import { Refusal } from "../../flow/refusal.ts";
import {
  beginRotation,
  destroyRetiredSecrets,
  finishRotation,
  isRotating,
  listRetiredSecrets,
} from "../../gate-worker/integrity/index.ts";
import { addPrivateKey, mountedKeyFolder, writeKeySet } from "../../ledger/key-folder.ts";
import { readKeys } from "../../ledger/keys.ts";
import { listSuccessorPurposes, precedes } from "../../ledger/succession.ts";
import { task } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { isDemoFolder } from "../demo/folder.ts";
import { processTerminal } from "../terminal.ts";

async function create(dir: string): Promise<void> {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  if (readdirSync(dir).length > 0) throw new Refusal("conflict", `${dir} is not empty, and keys are never replaced.`);
  await writeKeySet(dir);
  processTerminal.print(`Wrote the keys of ${readKeys(dir).origin} to ${dir}. They are for one log only.`);
  processTerminal.print("Back them up: without them, its content cannot be read and it cannot go on.");
}

type Addable = "log-key" | "anchor-key" | "secret";

async function add(which: Addable, dir: string, { successor = [] }: { successor?: string[] }): Promise<void> {
  const keys = readKeys(dir);
  if (which !== "secret") {
    if (successor.length > 0) throw new Refusal("invalid", "--successor is only for a secret.");
    const path = await addPrivateKey(dir, which === "log-key" ? "log" : "anchor");
    return processTerminal.print(`Wrote ${path}. Once every instance has it, run "flowledger anchor rotate ${which}".`);
  }
  const stranger = successor.find((origin) => !precedes(keys.origin, origin));
  if (stranger !== undefined) throw new Refusal("invalid", `${stranger} is not a successor of ${keys.origin}.`);
  const purposes = successor.flatMap((origin) => listSuccessorPurposes(keys, origin));
  const path = keys.secrets.path((await keys.secrets.add(keys.secret, purposes)).number);
  processTerminal.print(`Wrote ${path}. Back it up. Once every instance has it, run "flowledger keyset rotate".`);
}

type RotateFlags = { readonly abandonDamaged?: boolean | undefined };

const rotate = task("keyset rotate", async (services, { abandonDamaged }: RotateFlags, terminal) => {
  const { log, keys, database, folder } = services;
  // Running it again finishes what was begun. Only a secret that was added since makes it begin another.
  if (isRotating(services) && keys.secrets.readAll().number <= log.secrets.inForce) {
    terminal.print(`Going on with the rotation to ${keys.secrets.path(log.secrets.inForce)}.`);
  } else {
    const purposes = isDemoFolder(folder) ? (await import("../demo/cast.ts")).SIGNER_PURPOSES : [];
    const path = keys.secrets.path(await beginRotation(services, purposes));
    terminal.print(`${path} is in force, and everyone is signed out. Back it up now: the log cannot go on without it.`);
    if (!database.embedded) terminal.print("Any other instance refuses all writes until it has that file.");
  }
  await finishRotation(services, {
    abandonsDamaged: abandonDamaged,
    onStep: ({ what, share }) => terminal.progress(`Rewriting ${what}, in percent`, Math.floor(100 * share), 100),
    onWait: () => terminal.note("Another instance is rewriting the rows, and logs its progress. Waiting for it."),
  });
  terminal.print("Done: the old secret is no longer accepted. The worker now rebuilds the explorer's indexes.");
  terminal.print('Next, run "flowledger keyset destroy" on every instance, and then back up the database.');
});

const destroy = task("keyset destroy", async (services, { confirm }: { confirm?: boolean | undefined }, terminal) => {
  const paths = listRetiredSecrets(services).map((number) => services.keys.secrets.path(number));
  if (paths.length === 0 && services.log.secrets.oldest === 1) {
    throw new Refusal("conflict", 'The only secret is in force. Replace it first, with "flowledger keyset rotate".');
  }
  const files = paths.join(" and ");
  if (confirm) await destroyRetiredSecrets(services);
  if (paths.length === 0) return terminal.print("The key folder holds no retired secret.");
  if (!confirm) {
    terminal.print(`Nothing in the database needs ${files}. A backup from before the rotation ended still does.`);
    return terminal.print("Nothing was destroyed. To go ahead, run this again with --confirm.");
  }
  terminal.print(mountedKeyFolder() ? `Nothing needs ${files}. Remove that from the mount.` : `Destroyed ${files}.`);
  terminal.print("Copies on other instances and in backups of the keys are yours to destroy.");
});

export function register(program: Command): void {
  const keyset = program.command("keyset").description("make the log's keys, and replace its secret");
  keyset
    .command("create <dir>")
    .description("write the keys of a new log to an empty folder, for FLOWLEDGER_KEYS_DIR")
    .action(create);
  keyset
    .command("add")
    .description("write the key that the next rotation takes")
    .addArgument(new Argument("<key>").choices(["log-key", "anchor-key", "secret"]))
    .argument("<dir>")
    .option("--successor <origin...>", "for a secret: each name under which the log went on after a recovery")
    .action(add);
  keyset
    .command("rotate")
    .description("put a new secret in force and encrypt all again, or finish doing so")
    .option("--abandon-damaged", "give up rows that were changed from outside, which stay damaged for good")
    .addOption(dataOption())
    .action((options: DataOptions & RotateFlags) => rotate(options, options));
  keyset
    .command("destroy")
    .description("delete the secrets that a rotation has retired")
    .option("--confirm", "do it. Without this, only say what would be deleted")
    .addOption(dataOption())
    .action((options: DataOptions & { confirm?: boolean }) => destroy(options, options));
}
