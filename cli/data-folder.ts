import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Option } from "commander";
import type { Database } from "../db/database.ts";
import { embeddedFolder, refuseIfMoved } from "../db/moved.ts";
import { Refusal } from "../flow/refusal.ts";
import type { ServiceOptions, Services } from "../gate-worker/core/index.ts";
import { leaveMirrorWhole } from "../gate-worker/integrity/index.ts";
import { keyFolderPath, mountedKeyFolder } from "../ledger/key-folder.ts";
import { hasSavedCheckpoint } from "../ledger/saved-checkpoint.ts";
import { showMigration } from "./show-migration.ts";

export const DEFAULT_PORT = 4400;

export const dataOption = (folder = ".flowledger") =>
  new Option("--data <dir>", "keys, settings and the embedded database").default(folder);

export interface DataOptions {
  readonly data: string;
}

/** Makes the folder on first use. It holds keys, so it is the owner's alone. */
export function dataFolder({ data }: DataOptions): string {
  mkdirSync(data, { recursive: true, mode: 0o700 });
  return resolve(data);
}

/** A mistyped folder must not pass for a sound, empty log, in which a rotation succeeds and an erasure finds nobody. */
export function requireLog(folder: string): void {
  const keys = keyFolderPath(folder);
  if (existsSync(keys)) return;
  throw new Refusal("not-found", `There is no log here: ${keys} does not exist. Check --data, or FLOWLEDGER_KEYS_DIR.`);
}

const publicUrlFile = (folder: string) => join(folder, "public-url");

/** So that a command that prints a link while no server runs points at where the last one ran. */
export function rememberPublicUrl(folder: string, url: string): void {
  writeFileSync(publicUrlFile(folder), url);
}

function lastPublicUrl(folder: string): string {
  const file = publicUrlFile(folder);
  return (
    process.env.FLOWLEDGER_PUBLIC_URL ??
    (existsSync(file) ? readFileSync(file, "utf8") : `http://localhost:${DEFAULT_PORT}`)
  );
}

/** A forgotten DATABASE_URL must not begin a second log under the keys of the first. */
function refuseStrayEmbedded(folder: string): void {
  if (existsSync(embeddedFolder(folder)) || !(mountedKeyFolder() || hasSavedCheckpoint(folder))) return;
  refuseIfMoved(folder);
  throw new Refusal(
    "conflict",
    `There are keys, but no embedded database in ${folder}. Set DATABASE_URL. If you do want an empty one, "flowledger migrate" makes it.`,
  );
}

export async function withDatabase<Result>(
  folder: string,
  work: (database: Database) => Promise<Result>,
  url = process.env.DATABASE_URL,
  { readsOnly = false } = {},
): Promise<Result> {
  if (!url) refuseStrayEmbedded(folder);
  const { openDatabase } = await import("../db/open.ts");
  const database = await openDatabase({ url, folder, readsOnly, onMigrating: showMigration() });
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}

export async function withServices<Result>(
  options: Pick<ServiceOptions, "folder" | "database"> & Partial<ServiceOptions>,
  work: (services: Services) => Promise<Result>,
): Promise<Result> {
  const { openServices } = await import("../gate-worker/core/index.ts");
  const services = await openServices({ publicUrl: lastPublicUrl(options.folder), ...options });
  try {
    return await work(services);
  } finally {
    await services.log.close();
    if (!options.gateProcess) await leaveMirrorWhole(services);
  }
}
