import { isUntrusted, withIntegrity } from "../label.ts";
import { joinProvenance, type Provenance } from "./provenance.ts";

/** The decider inside a branch. An endorsement covers the condition alone, never a taint of the plan around it. */
export function insideBranch(plan: Provenance, condition: Provenance, endorsed: boolean): Provenance {
  if (!endorsed || !isUntrusted(condition.label)) return joinProvenance(plan, condition);
  const origins = new Map([...condition.origins].map(([key, origin]) => [key, { ...origin, endorsed: true }]));
  return joinProvenance(plan, { label: withIntegrity(condition.label, "endorsed"), origins });
}
