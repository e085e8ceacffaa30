import { abortably, type Feature } from "../core/index.ts";

const EVERY_MS = 10 * 60_000;

/** Removes idempotency keys at the end of their life. Every instance may do it, so it takes no lock. */
export const expiringKeys: Feature = {
  start: ({ log, logger }) =>
    abortably("Expiring idempotency keys", EVERY_MS, logger, async (signal) => {
      while (!signal.aborted && (await log.expireKeys()) > 0);
    }),
};
