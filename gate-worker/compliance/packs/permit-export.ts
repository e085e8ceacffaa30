import type { Body } from "../../../flow/events/event.ts";
import type { Access } from "../../../flow/events/people.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { requireRole } from "../../../flow/governance/authority.ts";
import { listAccess } from "../../../flow/governance/people.ts";
import { type Governance, requireSystem } from "../../../flow/governance/state.ts";
import { Refusal } from "../../../flow/refusal.ts";

export const EXPORTING_ROLES = ["auditor", "compliance"] as const;

/** Content is not sorted by label on its way into a pack, so it needs the highest clearance. */
export const isClearedForContent = ({ to, clearance }: Access): boolean =>
  clearance === "secret" && EXPORTING_ROLES.some((role) => "role" in to && to.role === role);

/** A period holds every system's leaves, so it needs a grant on all of them. */
export function permitExport(
  governance: Governance,
  who: { readonly actor: string; readonly time: string },
  asked: Body<"pack.exported">,
  systemOfRun: string | undefined,
): void {
  requireRole(governance, who, EXPORTING_ROLES, systemOfRun);
  if (asked.system !== undefined) requireSystem(governance, asked.system);
  if (!asked.content || who.actor === CONSOLE) return;
  const system = systemOfRun ?? asked.system;
  const isCleared = listAccess(governance, who.actor, who.time, system).some(
    (access) => isClearedForContent(access) && (system !== undefined || access.systems === "all"),
  );
  if (!isCleared) throw new Refusal("forbidden", "A pack with content needs the clearance for secret content.");
}
