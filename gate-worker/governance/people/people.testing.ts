import { CONSOLE } from "../../../flow/events/scalars.ts";
import { enrolmentChallenge } from "../../../flow/governance/enrolment.ts";
import { softwareAuthenticator } from "../../approvals/software-authenticator.ts";
import { acceptInvite } from "./accept.ts";
import { invite } from "./invite.ts";
import { enrolSigningKey } from "./signing-keys.ts";

let joined = 0;

/** Someone new, invited by the console. */
export async function newPerson(services, offer = { roles: ["auditor"] }) {
  const email = `person-${++joined}@example.com`;
  const { secret } = await invite(services, CONSOLE, { ...offer, email, name: `Person ${joined}` });
  return { person: await acceptInvite(services, secret), email };
}

/** A passkey in software that is not enrolled yet. */
export function newKey(services, person, kind = "passkey") {
  const { enrolment, assert } = softwareAuthenticator(services.publicUrl);
  return { enrolment: { ...enrolment, kind, person }, assert };
}

export async function firstKey(services, person, kind = "passkey") {
  const key = newKey(services, person, kind);
  return { ...key, index: (await enrolSigningKey(services, person, key.enrolment)).index };
}

export function vouch(services, key, enrolment, flags = undefined) {
  return { key: key.index, assertion: key.assert(enrolmentChallenge(services.log.origin, enrolment), flags) };
}
