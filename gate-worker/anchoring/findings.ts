import { hash } from "node:crypto";
import type { Body } from "../../flow/events/event.ts";
import { describeDuration } from "../../ledger/format/duration.ts";
import type { Standing } from "./book.ts";
import { isLate } from "./reach.ts";

/** One finding for each outage, whose id the anchor's last receipt fixes. A fork does not wait for the deadline. */
export function findingOf(standing: Standing, now: number): Body<"finding.raised"> | undefined {
  const { added, recorded, failed } = standing;
  const { anchor, everySeconds, deadlineSeconds } = added.body;
  const since = (recorded ?? added).index;
  const events = failed ? [since, failed.index] : [since];
  const finding = (rule: string, severity: "critical" | "warning", detail: string) => ({
    id: hash("sha256", `${rule} ${since}`),
    rule,
    severity,
    events,
    detail: detail.slice(0, 512).toWellFormed(),
  });
  if (failed?.body.fault === "fork") return finding("witness-refuses", "critical", failed.body.detail);
  // A server that was off has not failed to anchor until it has tried.
  if (!isLate(standing, now) || (everySeconds !== null && !failed)) return undefined;
  const late = `The anchor ${anchor} has vouched for nothing new for over ${describeDuration(deadlineSeconds)}.`;
  return finding("anchor-overdue", "warning", failed ? `${late} ${failed.body.detail}` : late);
}
