import { setTimeout } from "node:timers/promises";
import { folderFor, rememberedMirror } from "../../../ledger/mirror/place.ts";
import { requireExtended } from "../../../ledger/mirror/update.ts";
import { checkpointIn, type SavedCheckpoint } from "../../../ledger/saved-checkpoint.ts";
import type { Services } from "../../core/index.ts";

/** How long an event may wait for the mirror before that is a failure. */
export const MIRROR_PATIENCE_MS = 60_000;

export interface MirrorStatus {
  /** How many of the log's events it holds, and how many it lacks. */
  readonly size: number;
  readonly lag: number;
  /** The time of the first that it lacks, once that has waited too long. */
  readonly lateSince?: string | undefined;
  /** Its checkpoint cannot be read, or is not one of this log's. */
  readonly isUnusable: boolean;
}

/** The demo must not take a mirror that the environment names for a real log. */
export function findMirrorFolder({ folder, log, isDemo }: Services): string | undefined {
  const mirror = isDemo ? undefined : rememberedMirror(folder);
  return mirror && folderFor(mirror, log.origin);
}

const READ_MS = 3000;
const reading = new Map<string, Promise<SavedCheckpoint | undefined>>();

/** A network folder that hangs gets one read, and not one for each scrape until the process has no thread left. */
function readInTime(folder: string): Promise<SavedCheckpoint | undefined> {
  const read = reading.get(folder) ?? checkpointIn(folder).finally(() => reading.delete(folder));
  reading.set(folder, read);
  const late = setTimeout(READ_MS, undefined, { ref: false }).then(() => Promise.reject(new Error("No answer")));
  return Promise.race([read, late]);
}

/** Read from the folder itself, so it is true whichever process writes it. Nothing, if no mirror is set. */
export async function mirrorStatus(services: Services): Promise<MirrorStatus | undefined> {
  const { log, clock } = services;
  const own = findMirrorFolder(services);
  if (!own) return undefined;
  let size: number;
  try {
    const checkpoint = await readInTime(own);
    size = checkpoint?.size ?? 0;
    if (size > log.head.size) await log.refresh();
    if (checkpoint) await requireExtended(log, checkpoint, own);
  } catch {
    return { size: 0, lag: log.head.size, isUnusable: true };
  }
  const lag = log.head.size - size;
  const since = (await log.leaves(lag > 0 ? [size] : []))[0]?.entry.time;
  const isLate = since !== undefined && clock() - Date.parse(since) >= MIRROR_PATIENCE_MS;
  return { size, lag, lateSince: isLate ? since : undefined, isUnusable: false };
}
