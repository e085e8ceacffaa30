import { anchoring } from "./anchoring/feature.ts";
import { approvals } from "./approvals/feature.ts";
import { change } from "./change/feature.ts";
import { compliance } from "./compliance/feature.ts";
import { explorer } from "./explorer/feature.ts";
import type { Feature } from "./feature.ts";
import { forensics } from "./forensics/feature.ts";
import { operations } from "./operations/feature.ts";
import { runs } from "./runs/feature.ts";
import { signIn } from "./sign-in/feature.ts";
import { worker } from "./worker/feature.ts";

/** Started in this order, and stopped in the reverse. */
export const FEATURES: readonly Feature[] = [
  operations,
  runs,
  signIn,
  worker,
  approvals,
  anchoring,
  explorer,
  forensics,
  compliance,
  change,
];
