import { changeSubmission, signChange } from "../../gate-worker/change/index.ts";
import { refine } from "../change/run-refine.ts";
import { createDemoSigner, JONAS } from "./cast.ts";
import { PAYABLES } from "./payables-agent.ts";
import type { Stage } from "./stage.ts";

/** Refine proposes to list the payee that is signed for every week. It is left one signature short, for the visitor. */
export async function proposeListEntry({ services }: Stage): Promise<void> {
  const [filed] = await refine(services, PAYABLES);
  if (!filed || !("proposal" in filed)) return;
  const signer = createDemoSigner(services, JONAS);
  const intent = {
    proposal: filed.proposal,
    decision: "approve",
    reason: "It is the account on their contract.",
  } as const;
  await signChange(services, signer.person, changeSubmission(services, signer, intent));
}
