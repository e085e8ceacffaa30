import { ROLES, type Role } from "../../../flow/events/people.ts";
import { principalKind } from "../../../flow/events/scalars.ts";
import { listAccess } from "../../../flow/governance/people.ts";
import { type Governance, requireRight } from "../../../flow/governance/state.ts";
import { CONFIDENTIALITIES, type Confidentiality } from "../../../flow/label.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { currentTime } from "../../core/index.ts";

/** Who asks, and how far they see. It comes from the governance stream, and is made anew for each request. */
export interface Reader {
  readonly id: string;
  readonly systems: "all" | readonly string[];
  /** The most confidential content shown unasked. Null stands for what belongs to no system. */
  clearance(system: string | null): Confidentiality;
}

/** A key with the `audit` right sees every event, and must ask on the record for content above this. */
const KEY_CLEARANCE = "internal";

/** A person reads by their grants of these roles, or of an approver group where `group` is among them. */
export function createReader(
  { gate, clock }: { readonly gate: { readonly governance: Governance }; readonly clock: () => number },
  id: string,
  through: readonly (Role | "group")[] = ROLES,
): Reader {
  if (principalKind(id) === "console") return { id, systems: "all", clearance: () => "secret" };
  if (principalKind(id) === "key") {
    requireRight(gate.governance, id, "audit");
    return { id, systems: "all", clearance: () => KEY_CLEARANCE };
  }
  const held = listAccess(gate.governance, id, currentTime({ clock })).filter(({ to }) =>
    through.includes("role" in to ? to.role : "group"),
  );
  if (held.length === 0) throw new Refusal("forbidden", "You hold no role that may read this.");
  const reachesAll = held.some(({ systems }) => systems === "all");
  return {
    id,
    systems: reachesAll ? "all" : [...new Set(held.flatMap(({ systems }) => systems))],
    clearance(system) {
      const reaching = held.filter(({ systems }) => systems === "all" || (system !== null && systems.includes(system)));
      return CONFIDENTIALITIES.findLast((level) => reaching.some(({ clearance }) => clearance === level)) ?? "public";
    },
  };
}

/** What belongs to no system is only for those who read all of them. */
export const reaches = (reader: Reader, systems: readonly string[]): boolean =>
  reader.systems === "all" || systems.some((system) => reader.systems.includes(system));
