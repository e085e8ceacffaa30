import { setImmediate, setTimeout } from "node:timers/promises";
import { currentTime, type Services } from "../../core/index.ts";
import { countUnchecked, findDamage, listWholeLog } from "./find-damage.ts";
import { recordCheck } from "./record.ts";
import { type CheckResult, readCheckResults } from "./results.ts";
import { type Round, readRound, saveRound } from "./round.ts";

/** It takes a tenth of the time, and a fiftieth beside a busy gate. Load can slow it, but never stop it. */
const REST_PER_WORK = { idle: 9, busy: 49 };
const LONGEST_REST_MS = 5000;
const SAVE_EVERY_MS = 5000;

async function beginRound(services: Services): Promise<Round> {
  const began = currentTime(services);
  const { size, root } = await services.log.refresh();
  return { began, size, root, left: listWholeLog(size) };
}

/** Checks all of the stored log now, at full speed, and records the result. */
export async function checkInFull(
  services: Services,
  onProgress?: (done: number, total: number) => void,
): Promise<CheckResult> {
  const round = await beginRound(services);
  const damage = await findDamage(services, round.left, (left) => {
    onProgress?.(round.size - countUnchecked(left), round.size);
    return setImmediate();
  });
  return recordCheck(services, round, damage);
}

const OVERTAKEN = new Error("Another result was recorded during the round.");

/** The same at a pace that leaves the gate alone. It goes on with the round that any instance left unfinished. */
export async function checkInBackground(services: Services, signal: AbortSignal): Promise<void> {
  const { log, database, isGateBusy } = services;
  let round = (await readRound(services, await readCheckResults(services))) ?? (await beginRound(services));
  let [workedFrom, savedAt, size] = [performance.now(), Number.NEGATIVE_INFINITY, log.head.size];

  async function rest(left: Round["left"]): Promise<void> {
    round = { ...round, left };
    if (performance.now() - savedAt >= SAVE_EVERY_MS) {
      if ((await readCheckResults(services)).newest >= round.size) throw OVERTAKEN;
      await saveRound(services, round);
      savedAt = performance.now();
    }
    // With the embedded database the gate shares this thread, so any write counts.
    const isBusy = isGateBusy() || (database.embedded && log.head.size > size);
    size = log.head.size;
    const restMs = (performance.now() - workedFrom) * REST_PER_WORK[isBusy ? "busy" : "idle"];
    await setTimeout(Math.min(restMs, LONGEST_REST_MS), undefined, { signal });
    workedFrom = performance.now();
  }

  try {
    await recordCheck(services, round, await findDamage(services, round.left, rest));
  } catch (error) {
    if (signal.aborted) await saveRound(services, round);
    if (error !== OVERTAKEN) throw error;
  }
}
