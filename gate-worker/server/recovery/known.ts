import { join } from "node:path";
import { checkpointsIn, type Mirrored } from "../../../ledger/mirror/place.ts";
import type { LogPlace } from "../../../ledger/open.ts";
import { checkSigned, newestFirst } from "../../../ledger/recovery/signed.ts";
import { checkpointIn, parseSaved, type SavedCheckpoint } from "../../../ledger/saved-checkpoint.ts";

export interface Sources {
  readonly mirror: string | undefined;
  /** Signed checkpoints from elsewhere: other instances, witnesses, packs. */
  readonly given: readonly { readonly path: string; readonly note: string }[];
}

/** All that is known of what the log once signed. Each list is newest first. */
export interface Known {
  /** The data folder's, and those that were given. */
  readonly kept: readonly SavedCheckpoint[];
  readonly mirrors: readonly Mirrored[];
  readonly all: readonly SavedCheckpoint[];
}

export async function gatherKnown({ folder, keys }: LogPlace, { mirror, given }: Sources): Promise<Known> {
  const saved = await checkpointIn(folder);
  const kept = [
    ...(saved ? [checkSigned(keys, saved, join(folder, "checkpoint"))] : []),
    ...given.map(({ path, note }) => checkSigned(keys, parseSaved(note), path)),
  ].sort(newestFirst);
  const mirrors = (mirror ? await checkpointsIn(mirror) : [])
    .map((found) => checkSigned(keys, found, join(found.folder, "checkpoint")))
    .sort(newestFirst);
  return { kept, mirrors, all: [...kept, ...mirrors].sort(newestFirst) };
}
