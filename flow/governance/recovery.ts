import type { Event } from "../events/event.ts";
import { unhandled } from "../events/event-types.ts";
import { Refusal } from "../refusal.ts";
import type { Governance } from "./state.ts";
import { governanceView } from "./view.ts";

export interface Recovery {
  readonly recovered: Event<"log.recovered">;
  reviewed?: Event<"recovery.reviewed">;
}

/** Oldest first. A review answers for the unreviewed recoveries before its own too. */
export const recoveriesView = governanceView(
  "recovery",
  (): Recovery[] => [],
  (recoveries, event) => {
    switch (event.type) {
      case "log.recovered":
        recoveries.push({ recovered: event });
        break;
      case "recovery.reviewed":
        for (const recovery of recoveries) recovery.reviewed ??= event;
        break;
      default:
        unhandled(event);
    }
  },
);

/** Whether a recovery has ended what began at this event: a login, a proposal, the progress of a purge. */
export function isBeforeRecovery(governance: Governance, index: number): boolean {
  return index < (recoveriesView(governance).at(-1)?.recovered.index ?? 0);
}

/** Whether this event was appended again from a mirror, which holds no content. */
export function isContentLost(governance: Governance, index: number): boolean {
  return recoveriesView(governance).some(
    ({ recovered }) => recovered.body.restored <= index && index < recovered.index,
  );
}

/** What became of content of this event that the vault does not have. */
export const describeMissingContent = (governance: Governance, index: number): "erased" | "lost in recovery" =>
  isContentLost(governance, index) ? "lost in recovery" : "erased";

export function unreviewedRecovery(governance: Governance): Recovery["recovered"] | undefined {
  const newest = recoveriesView(governance).at(-1);
  return newest?.reviewed ? undefined : newest?.recovered;
}

export function requireReviewed(governance: Governance): void {
  const recovered = unreviewedRecovery(governance);
  if (!recovered) return;
  throw new Refusal(
    "conflict",
    `No system runs until an admin has reviewed the recovery of event ${recovered.index}, on /integrity or with "flowledger recover review".`,
  );
}
