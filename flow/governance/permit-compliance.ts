import type { COMPLIANCE_GOVERNANCE_EVENTS } from "../events/compliance.ts";
import { rootRunId } from "../events/streams.ts";
import { Refusal } from "../refusal.ts";
import { type Permits, requireRole } from "./authority.ts";
import { complianceView, listOwedErasures } from "./compliance.ts";
import { requireSystem } from "./state.ts";

/** On all systems, since a report's pack holds every system's leaves. */
export const REPORTING_ROLES = ["auditor", "compliance"] as const;

export function requireInOrder({ from, until }: { from: string | null; until: string | null }): void {
  if (from !== null && until !== null && from >= until) throw new Refusal("invalid", "The period is reversed.");
}

export const COMPLIANCE_PERMITS: Permits<keyof typeof COMPLIANCE_GOVERNANCE_EVENTS> = {
  "profile.set"(governance, event) {
    requireRole(governance, event, ["compliance"], event.body.system);
    requireSystem(governance, event.body.system);
  },

  "profile.redacted"(governance, event) {
    requireRole(governance, event, ["compliance"]);
    const { system, profile } = event.body;
    const set = governance.events.find(({ index }) => index === profile);
    if (set?.type !== "profile.set" || set.body.system !== system)
      throw new Refusal("not-found", `Event ${profile} is not a profile of ${system}.`);
  },

  "hold.placed"(governance, event) {
    const { system, run, gathered, from, until } = event.body;
    requireRole(governance, event, ["compliance"], system);
    requireSystem(governance, system);
    requireInOrder(event.body);
    if (run !== undefined && (run !== rootRunId(run) || from !== null || until !== null)) {
      throw new Refusal("invalid", "A hold is on a period or on one root run, and not on both.");
    }
    if (gathered && (run !== undefined || from !== null || until !== null))
      throw new Refusal("invalid", "A hold on chosen events has no period or run besides.");
  },

  "hold.released"(governance, event) {
    const hold = complianceView(governance).holds.get(event.body.hold);
    if (!hold) throw new Refusal("not-found", `Event ${event.body.hold} is not a legal hold.`);
    requireRole(governance, event, ["compliance"], hold.placed.body.system);
    if (hold.released) throw new Refusal("conflict", "This hold is released already.");
  },

  "erasure.ordered"(governance, event) {
    requireRole(governance, event, ["compliance"]);
    for (const earlier of event.body.continues ?? []) {
      if (!listOwedErasures(governance).some(({ index }) => index === earlier))
        throw new Refusal("conflict", `Erasure ${earlier} owes nothing.`);
    }
  },

  "report.scheduled"(governance, event) {
    if (!governance.rules.scheduledReports) throw new Refusal("conflict", "The rules in force know no schedules.");
    requireRole(governance, event, ["compliance"]);
    requireSystem(governance, event.body.system);
  },
};
