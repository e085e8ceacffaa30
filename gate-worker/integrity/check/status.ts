import { isLedgerError } from "../../../ledger/format/error.ts";
import { currentTime, type Services } from "../../core/index.ts";
import { countUnchecked } from "./find-damage.ts";
import { type CheckResults, readCheckResults } from "./results.ts";
import { readRound } from "./round.ts";

export interface CheckStatus extends Partial<CheckResults> {
  /** Set if the results themselves were altered, which counts as a failure. */
  readonly unreadable?: string;
  readonly now: string;
  readonly head: number;
  /** The full check that is under way, as of its last save. */
  readonly running?: { readonly began: string; readonly done: number; readonly total: number } | undefined;
}

export async function readCheckStatus(services: Services): Promise<CheckStatus> {
  const present = { now: currentTime(services), head: services.log.head.size };
  try {
    const results = await readCheckResults(services);
    const round = await readRound(services, results);
    const running = round && { began: round.began, done: round.size - countUnchecked(round.left), total: round.size };
    return { ...results, ...present, running };
  } catch (error) {
    if (!isLedgerError(error, "tampered")) throw error;
    return { ...present, passed: undefined, unreadable: error.message };
  }
}
