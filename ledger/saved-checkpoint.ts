import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { toBase64 } from "./format/base64.ts";
import { parseCheckpoint } from "./format/checkpoint.ts";
import { LedgerError } from "./format/error.ts";
import { parseNote } from "./format/note.ts";
import type { Head } from "./log.ts";
import { isSameLine, precedes } from "./succession.ts";
import { writeSynced } from "./synced-file.ts";

/** A checkpoint as it is kept outside the database. Its signature is not checked yet. */
export interface SavedCheckpoint extends Head {
  readonly origin: string;
  readonly note: string;
}

export function parseSaved(note: string): SavedCheckpoint {
  const { origin, size, root } = parseCheckpoint(parseNote(note).text);
  return { origin, size, root: toBase64(root), note };
}

/** The file `checkpoint` of a data folder or a mirror, whichever log it is of. */
export async function checkpointIn(folder: string): Promise<SavedCheckpoint | undefined> {
  const path = join(folder, "checkpoint");
  try {
    return parseSaved(await readFile(path, "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new LedgerError("refuses-to-sign", `${path} cannot be used. ${(error as Error).message}`);
  }
}

/** The newest checkpoint, kept where no one with only the database can reach it. A predecessor's binds nothing. */
export async function readSavedCheckpoint(folder: string, origin: string): Promise<SavedCheckpoint | undefined> {
  const saved = await checkpointIn(folder);
  if (saved === undefined || precedes(saved.origin, origin)) return undefined;
  if (isSameLine(saved.origin, origin)) return saved;
  const path = join(folder, "checkpoint");
  throw new LedgerError("wrong-keys", `${path} is of the log ${saved.origin}, but the keys are of ${origin}.`);
}

export function hasSavedCheckpoint(folder: string): boolean {
  return existsSync(join(folder, "checkpoint"));
}

export const saveCheckpoint = (folder: string, note: string): Promise<void> =>
  saveInDataFolder(folder, "checkpoint", note);

export function saveInDataFolder(folder: string, name: string, text: string): Promise<void> {
  return writeSynced(join(folder, name), text).catch((cause: NodeJS.ErrnoException) => {
    throw new LedgerError("unavailable", `The data folder cannot be written to: ${cause.code}.`, { cause });
  });
}
