import { anchoring } from "../integrity/anchoring/feature.ts";
import { approvals } from "../approvals/feature.ts";
import { change } from "../change/feature.ts";
import { compliance } from "../compliance/feature.ts";
import { purging } from "../compliance/purging.ts";
import { explorer } from "../audit/api/feature.ts";
import type { Feature } from "../core/feature.ts";
import { forensics } from "../audit/forensics/feature.ts";
import { GATE_FEATURES } from "./gate-features.ts";
import { mirror } from "../integrity/mirror/feature.ts";
import { signIn } from "../governance/sign-in/feature.ts";
import { worker } from "../worker/feature.ts";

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
  purging,
  change,
];

/** Started in this order, and stopped in the reverse. */
export const FEATURES: readonly Feature[] = [...GATE_FEATURES, ...BACKGROUND_FEATURES];
