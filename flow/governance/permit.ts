import { CASE_PERMITS } from "../cases/permit-cases.ts";
import { type GovernanceEventType, isRoutineType } from "../events/event.ts";
import type { Permits, Proposed } from "./authority.ts";
import { ANCHORING_PERMITS } from "./permit-anchoring.ts";
import { CHANGE_PERMITS } from "./permit-change.ts";
import { COMPLIANCE_PERMITS } from "./permit-compliance.ts";
import { LOOSENING_PERMITS, requireQuorum } from "./permit-loosening.ts";
import { PEOPLE_PERMITS } from "./permit-people.ts";
import { RECOVERY_PERMITS } from "./permit-recovery.ts";
import { ROUTINE_PERMITS, requireRoutineStream } from "./permit-routine.ts";
import { SYSTEM_PERMITS } from "./permit-system.ts";
import type { Governance } from "./state.ts";

const PERMITS: Permits<GovernanceEventType> = {
  ...SYSTEM_PERMITS,
  ...PEOPLE_PERMITS,
  ...ANCHORING_PERMITS,
  ...COMPLIANCE_PERMITS,
  ...CHANGE_PERMITS,
  ...LOOSENING_PERMITS,
  ...RECOVERY_PERMITS,
  ...CASE_PERMITS,
  ...ROUTINE_PERMITS,
};

/** Throws a `Refusal` unless the state permits the event. The gate asks before appending, and replay asks again. */
export function permit(governance: Governance, event: Proposed): void {
  const rule = PERMITS[event.type] as (governance: Governance, event: Proposed) => void;
  if (isRoutineType(event.type)) requireRoutineStream(governance, event);
  rule(governance, event);
  requireQuorum(governance, event);
}
