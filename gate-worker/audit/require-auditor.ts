import { principalKind } from "../../flow/events/scalars.ts";
import { requireRole } from "../../flow/governance/authority.ts";
import { requireRight } from "../../flow/governance/state.ts";
import type { Recorder } from "../core/index.ts";

/** Asked at the head, inside the write. An event of several systems needs the role on each. */
export function requireAuditor({ governance, time }: Recorder, actor: string, systems: readonly string[]): void {
  if (principalKind(actor) === "key") return void requireRight(governance, actor, "audit");
  for (const system of systems.length > 0 ? systems : [undefined]) {
    requireRole(governance, { actor, time }, ["auditor", "compliance"], system);
  }
}
