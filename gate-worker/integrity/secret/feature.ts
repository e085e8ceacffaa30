import { isRefusal } from "../../../flow/refusal.ts";
import { abortably, type Feature } from "../../core/index.ts";
import { finishRotation, isRotating } from "./finish.ts";

const POLL_MS = 1000;
const REPORT_MS = 10_000;
/** Damaged rows wait for a person, and each attempt reads the tables again. */
const RETRY_DAMAGED_MS = 3_600_000;

/** Finishes a rotation of the secret that a command, a crash or a recovery has left. */
export const secretRotation: Feature = {
  start(services) {
    const { logger, log } = services;
    let [retryAt, reportAt] = [0, 0];
    return abortably("Rotating the secret", POLL_MS, logger, async (signal) => {
      if (!isRotating(services) || performance.now() < retryAt) return;
      try {
        await finishRotation(services, {
          signal,
          onStep({ what, share }) {
            if (performance.now() < reportAt) return;
            reportAt = performance.now() + REPORT_MS;
            logger.info(`Rotating the secret: ${Math.floor(100 * share)}% of the ${what} rewritten`);
          },
        });
      } catch (error) {
        if (isRefusal(error)) retryAt = performance.now() + RETRY_DAMAGED_MS;
        throw error;
      }
      logger.info(`Nothing is under a secret before number ${log.secrets.oldest} any more`);
    });
  },
};
