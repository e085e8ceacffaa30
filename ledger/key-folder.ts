import { createPrivateKey, generateKeyPairSync, type KeyObject, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { syncPath } from "../db/sync-path.ts";
import { LedgerError } from "./format/error.ts";
import { formatFirstSecret } from "./secret.ts";
import { writeSynced } from "./synced-file.ts";

/** Log keys sign checkpoints, and anchor keys sign for Sigstore. Each kind's files are numbered from 1. */
export type KeyKind = "log" | "anchor";

/** The folder of keys that the operator provides. Nothing is ever written to it. */
export function mountedKeyFolder(): string | undefined {
  const given = process.env.FLOWLEDGER_KEYS_DIR;
  return given ? resolve(given) : undefined;
}

export function keyFolderPath(dataFolder: string): string {
  return mountedKeyFolder() ?? join(dataFolder, "keys");
}

export function unusableKeys(keyFolder: string, cause: unknown): LedgerError {
  if (cause instanceof LedgerError) return cause;
  const { code, path, message } = cause as NodeJS.ErrnoException;
  const reason = code === "ENOENT" ? `${path} is missing.` : message;
  return new LedgerError("wrong-keys", `The keys in ${keyFolder} cannot be used: ${reason}`, { cause });
}

/** Oldest first. Other files are passed over, since a mount may hold other secrets too. */
export function readPrivateKeys(keyFolder: string, kind: KeyKind): KeyObject[] {
  return numbersOf(keyFolder, kind).map((number) => {
    const name = `${kind}-${number}.pem`;
    const pem = readFileSync(join(keyFolder, name), "utf8").trim();
    try {
      return createPrivateKey(pem);
    } catch (cause) {
      throw new Error(`${name} is not a private key in PEM.`, { cause });
    }
  });
}

/** Returns the new file's path. */
export async function addPrivateKey(keyFolder: string, kind: KeyKind): Promise<string> {
  const { privateKey } =
    kind === "log" ? generateKeyPairSync("ed25519") : generateKeyPairSync("ec", { namedCurve: "P-256" });
  const path = join(keyFolder, `${kind}-${(numbersOf(keyFolder, kind).at(-1) ?? 0) + 1}.pem`);
  await writeSynced(path, String(privateKey.export({ format: "pem", type: "pkcs8" })));
  return path;
}

/** The keys of a new log, in a folder that exists. */
export async function writeKeySet(keyFolder: string): Promise<void> {
  await writeSynced(join(keyFolder, "origin"), `flowledger/${randomBytes(12).toString("hex")}\n`);
  await writeSynced(join(keyFolder, "secret"), formatFirstSecret());
  await addPrivateKey(keyFolder, "log");
}

/**
 * Renames a finished folder into place, so that a crash or a second process never leaves half a set.
 * False if another process got there first.
 */
export async function createKeyFolder(keyFolder: string): Promise<boolean> {
  mkdirSync(dirname(keyFolder), { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(`${keyFolder}-`);
  try {
    await writeKeySet(draft);
    renameSync(draft, keyFolder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (existsSync(keyFolder)) return false;
    throw error;
  }
  syncPath(dirname(keyFolder));
  return true;
}

function numbersOf(keyFolder: string, kind: KeyKind): number[] {
  const pattern = new RegExp(`^${kind}-([1-9]\\d*)\\.pem$`);
  const numbers = readdirSync(keyFolder).flatMap((name) => pattern.exec(name)?.[1] ?? []);
  return numbers.map(Number).sort((one, other) => one - other);
}
