import { currentTime, type Services } from "../../core/index.ts";
import { countUnchecked } from "./find-damage.ts";
import { type CheckResults, readCheckResults } from "./results.ts";
import { readRound } from "./round.ts";

export interface CheckStatus extends CheckResults {
  readonly now: string;
  readonly head: number;
  /** The full check that is under way, as of its last save. */
  readonly running: { readonly began: string; readonly done: number; readonly total: number } | undefined;
}

export async function readCheckStatus(services: Services): Promise<CheckStatus> {
  const results = await readCheckResults(services);
  const round = await readRound(services, results);
  const running = round && { began: round.began, done: round.size - countUnchecked(round.left), total: round.size };
  return { ...results, now: currentTime(services), head: services.log.head.size, running };
}
