import type { Unchecked } from "../../../ledger/verify/in-steps.ts";
import { type Services, sealedStore } from "../../core/index.ts";
import type { Start } from "./record.ts";
import type { CheckResults } from "./results.ts";

const NAME = "full check";
/** A round that has lain for longer would end with a result that is already out of date. */
const KEPT_SECONDS = 7 * 86_400;

/** A full check that is under way. */
export interface Round extends Start {
  /** Of the first `size` events. It ties the round to one history. */
  readonly root: string;
  readonly left: Unchecked;
}

/** Sealed under the log's secret, so that nobody can make a round skip a part. An earlier save only repeats work. */
export const saveRound = (services: Services, round: Round): Promise<void> =>
  sealedStore(services).set(NAME, JSON.stringify(round), KEPT_SECONDS);

/** The saved round, if it is of this history and began after the last result and the last recovery. */
export async function readRound(services: Services, { newest }: CheckResults): Promise<Round | undefined> {
  const { log } = services;
  const round: Round | null = JSON.parse((await sealedStore(services).get(NAME)) ?? "null");
  if (!round || round.size <= newest || round.size > log.head.size) return undefined;
  return (await log.rootAt(round.size)) === round.root ? round : undefined;
}
