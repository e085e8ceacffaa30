import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeSynced } from "../../ledger/synced-file.ts";
import type { Services } from "../core/index.ts";
import { currentTime } from "../core/index.ts";
import { type Fault, isDivergence } from "./fault.ts";
import { Review } from "./review.ts";

export interface FullReplay {
  readonly time: string;
  readonly events: number;
  /** Every fault counts: of the replayer, of the second checker, and altered content. */
  readonly divergences: number;
  /** Differences that an update can cause. Absent where the first release wrote the result. */
  readonly otherExaminer?: number;
  readonly stateDigest: string;
  /** The events whose facts were taken as recorded, because content of their run is erased. */
  readonly withoutContent: number;
}

export interface ReplayListener {
  onFault?(fault: Fault): void;
  onProgress?(done: number, total: number): void;
}

/** In the data folder, where the database's owner cannot change it. */
const resultFile = (folder: string) => join(folder, "last-replay.json");

/** Checks the log from event 0, with no use of any projection. It writes no event. */
export async function replayAll({ log, folder, clock }: Services, listener: ReplayListener = {}): Promise<FullReplay> {
  const { size } = await log.refresh();
  const review = await Review.resume(log, 0);
  let divergences = 0;
  let otherExaminer = 0;
  while (review.size < size) {
    const faults = await review.advance(size);
    for (const fault of faults) {
      if (isDivergence(fault)) divergences++;
      else otherExaminer++;
      listener.onFault?.(fault);
    }
    listener.onProgress?.(review.size, size);
  }
  const { digest: stateDigest, withoutContent } = review;
  const result = {
    time: currentTime({ clock }),
    events: review.size,
    divergences,
    otherExaminer,
    stateDigest,
    withoutContent,
  };
  await writeSynced(resultFile(folder), JSON.stringify(result));
  return result;
}

export async function lastFullReplay({ folder }: Pick<Services, "folder">): Promise<FullReplay | undefined> {
  try {
    return JSON.parse(await readFile(resultFile(folder), "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
