import type { COMPLIANCE_GOVERNANCE_EVENTS } from "../events/compliance.ts";
import type { Permits } from "./authority.ts";

export const COMPLIANCE_PERMITS: Permits<keyof typeof COMPLIANCE_GOVERNANCE_EVENTS> = {};
