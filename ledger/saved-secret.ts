import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { LedgerError } from "./format/error.ts";
import { saveInDataFolder } from "./saved-checkpoint.ts";

// While an old secret's file is there, whoever has that secret and the database could put the head back under it, and
// go on from the saved checkpoint with events of their own. So the data folder also keeps how far rotations have come.

const FILE = "secret-number";

/** The number of the newest secret that this data folder has seen in force. */
export async function readSavedSecret(folder: string): Promise<number> {
  const path = join(folder, FILE);
  const text = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return "1";
    throw new LedgerError("refuses-to-sign", `${path} cannot be used. ${error.message}`);
  });
  if (/^\d+\s*$/.test(text)) return Number(text);
  throw new LedgerError("refuses-to-sign", `${path} cannot be used. It holds no number.`);
}

export const saveSecret = (folder: string, number: number): Promise<void> =>
  saveInDataFolder(folder, FILE, `${number}\n`);

export const describeEarlierSecret = (number: number): string =>
  `The log has gone on to secret ${number}, but its head is under an earlier one.`;
