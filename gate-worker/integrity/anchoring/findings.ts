import { describeDuration } from "../../../ledger/format/duration.ts";
import { type Finding, makeFinding } from "../../worker/index.ts";
import type { Standing } from "./book.ts";
import { isLate } from "./reach.ts";

/** One finding for each outage, whose id the anchor's last receipt fixes. A fork does not wait for the deadline. */
export function findingOfAnchor(standing: Standing, now: number): Finding | undefined {
  const { added, recorded, failed } = standing;
  const { anchor, everySeconds, deadlineSeconds } = added.body;
  const since = (recorded ?? added).index;
  const events = failed ? [since, failed.index] : [since];
  if (failed?.body.fault === "fork") {
    return makeFinding(since, { rule: "witness-refuses", severity: "critical", events, detail: failed.body.detail });
  }
  // A server that was off has not failed to anchor until it has tried.
  if (!isLate(standing, now) || (everySeconds !== null && !failed)) return undefined;
  const late = `The anchor ${anchor} has vouched for nothing new for over ${describeDuration(deadlineSeconds)}.`;
  const detail = failed ? `${late} ${failed.body.detail}` : late;
  return makeFinding(since, { rule: "anchor-overdue", severity: "warning", events, detail });
}
