import { assumeEvent } from "../../../flow/events/event.ts";
import { isLedgerError } from "../../../ledger/format/error.ts";
import { damage } from "../../../ledger/verify/damage.ts";
import { abortably, type Feature, type Services } from "../../core/index.ts";
import { alone } from "../../worker/index.ts";
import { checkInBackground } from "./full-check.ts";
import { raiseDamage } from "./record.ts";
import { readCheckResults } from "./results.ts";

const LOOK_EVERY_MS = 60_000;
const CHECK_EVERY_MS = 86_400_000;
/** Reports fail until a check passes, so a repair should not wait for a day. */
const RETRY_FAILED_MS = 3_600_000;

/** `suspected` is the index of the last finding of damage, which makes a check due at once. */
async function isDue(services: Services, suspected: number): Promise<boolean> {
  const { passed, failed } = await readCheckResults(services);
  const now = services.clock();
  if (failed) return now - Date.parse(failed.time) >= RETRY_FAILED_MS;
  return !passed || suspected >= passed.body.size || now - Date.parse(passed.body.began) >= CHECK_EVERY_MS;
}

export async function checkIfDue(services: Services, signal: AbortSignal, suspected = -1): Promise<void> {
  try {
    if (!(await isDue(services, suspected))) return;
    await alone(services, "check", async () => {
      // Another instance may have finished one a moment ago.
      await services.log.refresh();
      if (await isDue(services, suspected)) await checkInBackground(services, signal);
    });
  } catch (error) {
    // The results of earlier checks can be what was altered.
    if (isLedgerError(error, "tampered")) await raiseDamage(services, damage("edited", error.index, error.message));
    throw error;
  }
}

/** Checks all of the stored log each day, so that a report need only check its period and what came since. */
export const fullCheck: Feature = {
  start(services) {
    let suspected = -1;
    const stopListening = services.log.subscribe((leaves) => {
      for (const leaf of leaves) {
        const { type, body, index } = assumeEvent(leaf);
        if (type === "finding.raised" && body.rule === "ledger-damaged") suspected = index;
      }
    });
    const stop = abortably("The full check", LOOK_EVERY_MS, services.logger, (signal) =>
      checkIfDue(services, signal, suspected),
    );
    return () => {
      stopListening();
      return stop();
    };
  },
};
