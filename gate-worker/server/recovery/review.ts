import { unreviewedRecovery } from "../../../flow/governance/recovery.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { parseReason } from "../../compliance/index.ts";
import type { Services } from "../../core/index.ts";

/** Lets systems be resumed, and resumes none. */
export function reviewRecovery({ gate }: Services, actor: string, note: string) {
  return gate.record(({ governance, append, commit }) => {
    const recovery = unreviewedRecovery(governance)?.index;
    if (recovery === undefined) throw new Refusal("conflict", "No recovery waits for a review.");
    return append("recovery.reviewed", actor, { recovery, note: commit(parseReason(note)) });
  });
}
