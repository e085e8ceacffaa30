import { approvals } from "../approvals/index.ts";
import { explorer, forensics } from "../audit/index.ts";
import { change } from "../change/index.ts";
import { compliance, incidentReminders, purging } from "../compliance/index.ts";
import type { Feature } from "../core/index.ts";
import { liveTraces } from "../gateway/index.ts";
import { signIn } from "../governance/index.ts";
import { anchoring, fullCheck, mirror, secretRotation } from "../integrity/index.ts";
import { worker } from "../worker/index.ts";
import { expiringKeys } from "./expiring-keys.ts";
import { GATE_FEATURES } from "./gate-features.ts";

/** What no agent waits on. On Postgres it runs in a process of its own. */
export const BACKGROUND_FEATURES: readonly Feature[] = [
  signIn,
  worker,
  mirror,
  approvals,
  anchoring,
  explorer,
  forensics,
  compliance,
  incidentReminders,
  purging,
  expiringKeys,
  secretRotation,
  fullCheck,
  change,
  liveTraces,
];

/** Started in this order, and stopped in the reverse. */
export const FEATURES: readonly Feature[] = [...GATE_FEATURES, ...BACKGROUND_FEATURES];
