import type { Body } from "../../flow/events/event.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { requireRole } from "../../flow/governance/authority.ts";
import { accessOf } from "../../flow/governance/people.ts";
import { type Governance, systemOf } from "../../flow/governance/state.ts";
import { Refusal } from "../../flow/refusal.ts";

export const EXPORTING_ROLES = ["auditor", "compliance"] as const;

/**
 * A period holds every system's leaves, so it needs a grant on all of them. Content is not sorted by label on its way
 * into a pack, so it needs the highest clearance.
 */
export function permitExport(
  governance: Governance,
  who: { readonly actor: string; readonly time: string },
  asked: Body<"pack.exported">,
  systemOfRun: string | undefined,
): void {
  requireRole(governance, who, EXPORTING_ROLES, systemOfRun);
  if (asked.system !== undefined) systemOf(governance, asked.system);
  if (!asked.content || who.actor === CONSOLE) return;
  const system = systemOfRun ?? asked.system;
  const isCleared = accessOf(governance, who.actor, who.time, system).some(
    ({ to, systems, clearance }) =>
      EXPORTING_ROLES.some((role) => "role" in to && to.role === role) &&
      clearance === "secret" &&
      (system !== undefined || systems === "all"),
  );
  if (!isCleared) throw new Refusal("forbidden", "A pack with content needs the clearance for secret content.");
}
