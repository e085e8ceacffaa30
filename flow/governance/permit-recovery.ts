import type { RECOVERY_EVENTS } from "../events/recovery.ts";
import { CONSOLE } from "../events/scalars.ts";
import { Refusal } from "../refusal.ts";
import { type Permits, requireRole } from "./authority.ts";
import { unreviewedRecovery } from "./recovery.ts";

export const RECOVERY_PERMITS: Permits<keyof typeof RECOVERY_EVENTS> = {
  "log.recovered"(_governance, { actor }) {
    if (actor !== CONSOLE) throw new Refusal("forbidden", "Only the console recovers the log.");
  },

  "recovery.reviewed"(governance, event) {
    requireRole(governance, event, ["admin"]);
    if (unreviewedRecovery(governance)?.index !== event.body.recovery) {
      throw new Refusal("conflict", "No such recovery waits for a review.");
    }
  },
};
