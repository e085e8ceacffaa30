import { CONSOLE } from "../../../flow/events/scalars.ts";
import type { Services } from "../../core/index.ts";
import type { Finding } from "./finding.ts";

/** Records a finding unless one with its id is in the log, and returns the index of its event. */
export function raiseFinding({ gate }: Pick<Services, "gate">, finding: Finding): Promise<number> {
  return gate.record((recorder) => recorder.append("finding.raised", CONSOLE, finding).index, {
    idempotency: { key: `finding ${finding.id}`, request: "", repeat: ([leaf]) => leaf?.entry.index ?? 0 },
  });
}
