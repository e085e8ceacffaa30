import { requireProposal, signerFault } from "../../flow/change/proposals.ts";
import { requireAuditor } from "../audit/index.ts";
import type { Services } from "../core/index.ts";

/** Lets those who may sign a change, and auditors, see a diff above their clearance. Returns the event that records it. */
export function revealChange({ gate }: Services, person: string, id: number): Promise<number> {
  return gate.record((recorder) => {
    const { governance, time } = recorder;
    const proposal = requireProposal(governance, id);
    if (signerFault(governance, proposal, person, "approve", time))
      requireAuditor(recorder, person, [proposal.proposed.body.system]);
    return recorder.append("content.revealed", person, { event: id }).index;
  });
}
