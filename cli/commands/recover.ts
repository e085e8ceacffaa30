import { resolve } from "node:path";
import type { Command } from "commander";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { Refusal } from "../../flow/refusal.ts";
import { parseReason } from "../../gate-worker/compliance/index.ts";
import { reviewRecovery } from "../../gate-worker/server/index.ts";
import { keyFolderPath } from "../../ledger/key-folder.ts";
import { readKeys } from "../../ledger/keys.ts";
import { checkpointsIn, rememberedMirror } from "../../ledger/mirror/place.ts";
import { repeatable } from "../arguments.ts";
import { runThroughServer } from "../console/client.ts";
import { TASKS, task } from "../console/task.ts";
import { type DataOptions, dataFolder, dataOption, requireLog, withDatabase, withServices } from "../data-folder.ts";
import { readCheckpoint, readInput } from "../evidence/input-files.ts";
import { type MirrorOptions, withMirrorOptions } from "../mirror-option.ts";
import { outcomeToJson, printOutcome } from "../recover/print-outcome.ts";
import { processTerminal as terminal } from "../terminal.ts";

interface Flags extends DataOptions, MirrorOptions {
  readonly checkpoint?: string[];
  readonly successor?: boolean;
  readonly confirm?: string;
  readonly reason?: string;
  readonly json?: boolean;
}

/** A mirror that is not mounted must not pass for one that has nothing to give. */
async function mirrorFrom({ mirror: chosen }: Flags, folder: string): Promise<string | undefined> {
  const mirror = chosen === undefined ? rememberedMirror(folder) : chosen && resolve(chosen);
  if (!mirror) return undefined;
  if ((await checkpointsIn(mirror)).length > 0) return mirror;
  throw new Refusal("not-found", `There is no mirror in ${mirror}. Give --mirror, or do without: --no-mirror.`);
}

async function givenIn(path: string) {
  await readCheckpoint(path);
  return { path, note: await readInput(path) };
}

/** Only a server's own answer shows that it runs: in a container, the process id that a dead one left is soon in use. */
const IN_SERVER = "recover in a server";
TASKS.set(IN_SERVER, () => Promise.reject(new Refusal("conflict", "A server runs on this folder. Stop it first.")));

async function run(flags: Flags): Promise<void> {
  requireLog(flags.data);
  const folder = dataFolder(flags);
  process.exitCode = await runThroughServer(folder, IN_SERVER, null, terminal);
  if (process.exitCode !== undefined) return;
  const { confirm: code, reason = "" } = flags;
  const order = {
    confirmed: code === undefined ? undefined : { code, reason: parseReason(reason) },
    mirror: await mirrorFrom(flags, folder),
    given: await Promise.all((flags.checkpoint ?? []).map(givenIn)),
    successor: flags.successor,
    onProgress: (done: number, total: number) => terminal.progress("Reading the mirror", done, total),
  };
  const { recover } = await import("../../gate-worker/server/index.ts");
  const isDone = code !== undefined;
  await withDatabase(folder, async (database) => {
    const outcome = await recover({ database, folder, keys: readKeys(keyFolderPath(folder)) }, order);
    if (flags.json) terminal.print(JSON.stringify(outcomeToJson(outcome, isDone)));
    else printOutcome(outcome, isDone, terminal);
    // Opening the log signs it, and closing it brings the mirror up to date.
    if (isDone) await withServices({ folder, database }, async () => undefined);
  });
}

const review = task("recover review", async (services, { note }: { note: string }, { print }) => {
  const { body } = await reviewRecovery(services, CONSOLE, note);
  print(`The recovery of event ${body.recovery} is reviewed. Resume each system with "flowledger system mode".`);
});

export function register(program: Command): void {
  const command = withMirrorOptions(
    program.command("recover").description("go on after a restore that lost the log's newest events, after a preview"),
    "tiles to append the lost events from. By default the server's mirror",
    "do without the mirror",
  )
    .option("--checkpoint <file>", "one that another instance, a witness or an auditor holds (repeatable)", repeatable)
    .option("--successor", "start a successor log even if nothing shows that events are lost")
    .option("--confirm <code>", "do what the preview with this code showed")
    .option("--reason <text>", "for --confirm")
    .option("--json")
    .addOption(dataOption())
    .action(run);

  command
    .command("review")
    .description("record that the recovery has been looked at, so that systems can be resumed")
    .requiredOption("--note <text>", "what was checked")
    .addOption(dataOption())
    .action((options: DataOptions & { note: string }) => review(options, { note: options.note }));
}
