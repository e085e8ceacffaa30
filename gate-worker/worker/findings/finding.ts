import { hash } from "node:crypto";
import type { Body } from "../../../flow/events/event.ts";

export type Finding = Body<"finding.raised">;

const MOST_EVENTS = 64;
const LONGEST_DETAIL = 512;

/** The id follows from the rule and the subject alone, so one subject gets one finding however often it is noticed. */
export function makeFinding(subject: string | number, finding: Omit<Finding, "id">): Finding {
  return {
    ...finding,
    id: hash("sha256", `${finding.rule} ${subject}`),
    events: finding.events.slice(0, MOST_EVENTS),
    detail: finding.detail.slice(0, LONGEST_DETAIL).toWellFormed(),
  };
}
