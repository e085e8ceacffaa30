import type { Services } from "../../core/index.ts";
import { cachePeriods, followChain } from "./follow-chain.ts";
import type { TermHistory } from "./term-history.ts";
import { TERM_CACHE_BYTES, TermIndex } from "./term-index.ts";
import { TermPeriod } from "./term-period.ts";
import { TERM_CHAIN } from "./term-segments.ts";

/** The term index, brought up to the worker's position. Its `size` is how many events all projections cover. */
export const liveIndex = followChain(
  TERM_CHAIN,
  (services) => new TermIndex(cachePeriods(services, TERM_CHAIN, TERM_CACHE_BYTES, (data) => new TermPeriod(data))),
);

/** For what concerns no reader: the terms of all that the worker has covered. */
export const readTermHistory = async (services: Services): Promise<TermHistory> => (await liveIndex(services)).asOf();
