// This room holds the list of features, health, metrics and recovery. Others import only what is listed here.

export { BACKGROUND_FEATURES, FEATURES } from "./features.ts";
export { keepingUp } from "./keeping-up.ts";
export { recoveryChecklist } from "./recovery/checklist.ts";
export type { Doubt } from "./recovery/doubt.ts";
export { type Outcome, recover } from "./recovery/recover.ts";
export { reviewRecovery } from "./recovery/review.ts";
