import type { ANCHORING_GOVERNANCE_EVENTS } from "../events/anchoring.ts";
import type { Permits } from "./authority.ts";

export const ANCHORING_PERMITS: Permits<keyof typeof ANCHORING_GOVERNANCE_EVENTS> = {};
