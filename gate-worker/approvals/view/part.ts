import { FAULT_SENTENCES } from "../../../flow/signing/fault.ts";
import { confirmationsFor, type Decision, faultOfSigner, takesBrowserKey } from "../../../flow/signing/signer.ts";
import type { Services } from "../../core/index.ts";
import { type KeyHandle, listUsableKeys } from "../../governance/index.ts";
import type { Standing } from "../standing.ts";

/** What one person can do about a request now. */
export interface Part {
  readonly person: string;
  readonly decisions: readonly Decision[];
  /** Why they cannot approve, where that is about them and not about the request. */
  readonly bar: string | undefined;
  /** What they tick to approve. */
  readonly confirmed: [number, number][];
  readonly keys: readonly KeyHandle[];
  readonly takesBrowserKey: boolean;
}

const DECISIONS = ["approve", "reject", "revoke"] as const;

export function findPart(services: Services, person: string, { request, status, time }: Standing): Part {
  const signer = { governance: services.gate.governance, actor: person, time };
  const { body } = request.opened;
  const decisions = DECISIONS.filter((decision) => faultOfSigner(signer, request, decision) === undefined);
  const fault = status === "open" ? faultOfSigner(signer, request, "approve") : undefined;
  const takes = takesBrowserKey(signer, body);
  return {
    person,
    // Where an approval has lapsed, rejecting and revoking come to the same, and one button is enough.
    decisions: decisions.includes("reject") ? decisions.filter((decision) => decision !== "revoke") : decisions,
    bar: fault && FAULT_SENTENCES[fault],
    confirmed: confirmationsFor(signer, body, "approve"),
    keys: listUsableKeys(services, person).filter(({ kind }) => kind === "passkey" || takes),
    takesBrowserKey: takes,
  };
}
