import { existsSync, readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { checkpointIn, type SavedCheckpoint } from "../saved-checkpoint.ts";
import { parseLineage } from "../succession.ts";
import { writeSynced } from "../synced-file.ts";

export const MIRROR_VARIABLE = "FLOWLEDGER_MIRROR";

const settingIn = (dataFolder: string) => join(dataFolder, "mirror");

/** Remembered in the data folder, so that a copy of that folder which is put back still asks its mirror first. */
export function rememberMirror(dataFolder: string, mirror: string | false): Promise<void> {
  return writeSynced(settingIn(dataFolder), mirror ? resolve(mirror) : "");
}

export function rememberedMirror(dataFolder: string): string | undefined {
  const setting = settingIn(dataFolder);
  const mirror = existsSync(setting) ? readFileSync(setting, "utf8") : process.env[MIRROR_VARIABLE];
  return mirror ? resolve(mirror) : undefined;
}

/** A tile's path never changes its meaning, so a successor gets a folder of its own, named as its origin ends. */
export function folderFor(mirror: string, origin: string): string {
  return parseLineage(origin).generation === 1 ? mirror : join(mirror, basename(origin));
}

export interface Mirrored extends SavedCheckpoint {
  readonly folder: string;
}

/** The checkpoint of a mirror, and those of the successors in it. */
export async function checkpointsIn(mirror: string): Promise<Mirrored[]> {
  const names = existsSync(mirror) ? await readdir(mirror) : [];
  const successors = names
    .filter((name) => parseLineage(`log/${name}`).generation > 1)
    .map((name) => join(mirror, name));
  const found: Mirrored[] = [];
  for (const folder of [mirror, ...successors]) {
    const checkpoint = await checkpointIn(folder);
    if (checkpoint) found.push({ ...checkpoint, folder });
  }
  return found;
}
