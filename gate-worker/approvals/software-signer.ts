import { randomBytes } from "node:crypto";
import type { Event } from "../../flow/events/event.ts";
import { Refusal } from "../../flow/refusal.ts";
import { confirmationsFor, type Decision } from "../../flow/signing/signer.ts";
import { buildStatement, hashStatement } from "../../flow/signing/statement.ts";
import { computeCommitment, SALT_BYTES } from "../../ledger/format/commitment.ts";
import { portableSha256 } from "../../ledger/format/sha256.ts";
import { findRequest } from "../agents/index.ts";
import type { Services } from "../core/index.ts";
import { currentTime } from "../core/index.ts";
import { type Submission, submitSignature } from "./sign.ts";
import type { SoftwareAuthenticator } from "./software-authenticator.ts";

/** A person, and an authenticator that is enrolled as theirs. */
export interface SoftwareSigner {
  readonly person: string;
  readonly authenticator: SoftwareAuthenticator;
}

export interface Intent {
  readonly request: number;
  readonly decision?: Decision;
  readonly reason: string;
}

/** All but the assertion, and the statement to sign, as the form works them out. Every confirmation is ticked. */
export async function prepareSignature(
  services: Services,
  { person, authenticator }: SoftwareSigner,
  { request, decision = "approve", reason }: Intent,
) {
  const { governance } = services.gate;
  const { opened } = await findRequest(services, request);
  const key = [...governance.signingKeys.values()].findLast(
    ({ enrolled }) => enrolled.body.credential === authenticator.enrolment.credential,
  );
  if (!key) throw new Refusal("not-found", "This authenticator is not enrolled.");

  const time = currentTime(services);
  const confirmed = confirmationsFor({ governance, actor: person, time }, opened.body, decision);
  const salt = randomBytes(SALT_BYTES);
  const signed = { decision, reason: computeCommitment(portableSha256, salt, reason), confirmed };
  const unsigned: Omit<Submission, "assertion"> = {
    request,
    decision,
    reason,
    salt: salt.toString("base64url"),
    confirmed,
    key: key.enrolled.index,
  };
  return { unsigned, statement: buildStatement(governance.origin, opened, person, signed) };
}

/** Signs a request as this person. The gate checks it like any other signature. */
export async function signAs(
  services: Services,
  signer: SoftwareSigner,
  intent: Intent,
): Promise<Event<"request.signed">> {
  const { unsigned, statement } = await prepareSignature(services, signer, intent);
  const assertion = signer.authenticator.assert(hashStatement(statement));
  return submitSignature(services, signer.person, { ...unsigned, assertion });
}
