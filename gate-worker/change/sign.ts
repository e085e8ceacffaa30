import { z } from "zod";
import { checkTree, listChanges } from "../../flow/change/checked-tree.ts";
import { isSame } from "../../flow/change/meaning.ts";
import { findAppliers, requireProposal, signerFault } from "../../flow/change/proposals.ts";
import type { Files } from "../../flow/change/tree.ts";
import type { Event } from "../../flow/events/event.ts";
import { assertion } from "../../flow/events/request.ts";
import { index } from "../../flow/events/scalars.ts";
import type { Tree } from "../../flow/governance/state.ts";
import { Refusal } from "../../flow/refusal.ts";
import { isReason, LONGEST_REASON } from "../../flow/signing/reason.ts";
import type { Services } from "../core/index.ts";
import { currentTime, parsed } from "../core/index.ts";
import { keptFrom, type Manifest, putTree } from "../governance/index.ts";
import { proposedTree } from "./proposed-tree.ts";
import { refuse } from "./refuse.ts";

const signature = z.strictObject({ key: index, assertion });

const submission = signature.extend({
  proposal: index,
  decision: z.enum(["approve", "reject"]),
  reason: z.string().max(LONGEST_REASON).refine(isReason, "A reason is required"),
  /** The 32 bytes under which the signer committed to the reason. */
  salt: z.base64url().length(43),
});
export type ChangeSubmission = z.infer<typeof submission>;

async function treeToApply(
  services: Services,
  person: string,
  proposed: Event<"change.proposed">,
): Promise<{ files: Files; kept: Manifest }> {
  const { base, restored, diff = "", applied } = await proposedTree(services, proposed);
  if (!applied) throw new Refusal("conflict", "The diff has been erased, so this can only be rejected.");
  if (applied.rule) return refuse(services, person, { ...applied, system: proposed.body.system, by: "applier", diff });
  const { policies } = services.gate.governance;
  if (!isSame(listChanges(checkTree(base.files, policies), checkTree(applied.files, policies)), proposed.body.lists)) {
    throw new Refusal("conflict", "A list has been erased since this was proposed. It must be proposed again.");
  }
  return { files: applied.files, kept: keptFrom(applied.files, base, restored) };
}

/** Records a person's signature. The one that completes the quorum applies the change, in the same commit. */
export async function signChange(services: Services, person: string, sent: unknown): Promise<Tree | undefined> {
  const { reason, salt, ...signed } = parsed(submission, sent, "The signature");
  const { gate } = services;
  const held = requireProposal(gate.governance, signed.proposal);
  const fault = signerFault(gate.governance, held, person, signed.decision, currentTime(services));
  if (fault) throw new Refusal("forbidden", fault);
  const { actor: proposer, body } = held.proposed;
  const next = signed.decision === "approve" ? await treeToApply(services, person, held.proposed) : undefined;

  return gate.record((recorder) => {
    const { governance, time } = recorder;
    const { system, restores } = body;
    recorder.append("change.signed", person, {
      ...signed,
      system,
      reason: recorder.commit(reason, Buffer.from(salt, "base64url")),
    });
    const signers = next && findAppliers(governance, requireProposal(governance, signed.proposal), time);
    return (
      signers &&
      putTree(recorder, person, system, next.files, {
        kept: next.kept,
        proposal: signed.proposal,
        proposer,
        signers,
        restores,
      })
    );
  });
}

/** Closes or opens the console's way in, on an admin's signature. */
export function setConsoleClosed({ gate }: Services, person: string, value: boolean, sent: unknown) {
  const body = { name: "consoleClosed", value, signature: parsed(signature, sent, "The signature") };
  return gate.record((recorder) => recorder.append("setting.changed", person, body));
}
