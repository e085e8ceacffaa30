import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { toBase64 } from "./format/base64.ts";
import { parseCheckpoint } from "./format/checkpoint.ts";
import { LedgerError } from "./format/error.ts";
import { parseNote } from "./format/note.ts";
import type { Head } from "./log.ts";
import { writeSynced } from "./synced-file.ts";

/** The newest checkpoint, kept in the data folder where no one with only the database can reach it. */
export interface SavedCheckpoint extends Head {
  readonly note: string;
}

export async function readSavedCheckpoint(folder: string, origin: string): Promise<SavedCheckpoint | undefined> {
  const path = join(folder, "checkpoint");
  const unusable = (reason: string) => new LedgerError("refuses-to-sign", `${path} cannot be used. ${reason}`);
  let note: string;
  let checkpoint: ReturnType<typeof parseCheckpoint>;
  try {
    note = await readFile(path, "utf8");
    checkpoint = parseCheckpoint(parseNote(note).text);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw unusable((error as Error).message);
  }
  if (checkpoint.origin !== origin) {
    throw new LedgerError("wrong-keys", `${path} is of the log ${checkpoint.origin}, but the keys are of ${origin}.`);
  }
  return { size: checkpoint.size, root: toBase64(checkpoint.root), note };
}

export function hasSavedCheckpoint(folder: string): boolean {
  return existsSync(join(folder, "checkpoint"));
}

export function saveCheckpoint(folder: string, note: string): Promise<void> {
  return writeSynced(join(folder, "checkpoint"), note);
}
