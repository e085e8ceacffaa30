import { createECDH, createPrivateKey, type KeyObject } from "node:crypto";
import { CONSOLE } from "../../flow/events/scalars.ts";
import type { SoftwareSigner } from "../../gate-worker/approvals/index.ts";
import { softwareAuthenticator } from "../../gate-worker/approvals/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import type { Offer } from "../../gate-worker/governance/index.ts";
import { acceptInvite, enrolSigningKey, invite } from "../../gate-worker/governance/index.ts";

/** A fictional person. */
export interface Character {
  readonly name: string;
  readonly email: string;
  readonly keyKind?: "passkey" | "browser";
}

const character = (name: string, keyKind?: Character["keyKind"]): Character => ({
  name,
  email: `${name.toLowerCase().replace(" ", ".")}@example.com`,
  keyKind,
});

/** The admin, who also signs now and then. */
export const MARA = character("Mara Lindqvist", "passkey");
/** Two careful signers. */
export const JONAS = character("Jonas Weber", "passkey");
export const PRIYA = character("Priya Nair", "passkey");
/** Approves within seconds, with a key kept in his browser. */
export const TOM = character("Tom Becker", "browser");
/** An outside auditor, whose access runs out. */
export const INES = character("Ines Duarte");
/** An operator who leaves. */
export const FELIX = character("Felix Aydin");
/** The clerks whom the agent works for. */
export const LENA = character("Lena Hoffmann");
export const OMAR = character("Omar Haddad");
/** Whoever opens the demo's link. */
export const VISITOR = character("Demo Visitor");

export const personId = ({ pseudonyms }: Services, { email }: Character): string => pseudonyms.person(email);

const formatSignerPurpose = (email: string) => `demo signer ${email}`;

/** A rotation of the demo's secret carries these over, so that its people can still sign. */
export const SIGNER_PURPOSES = [MARA, JONAS, PRIYA, TOM].map(({ email }) => formatSignerPurpose(email));

/** Derived from the demo's own keys, so that a character can still sign after a restart. */
function privateKeyOf({ keys }: Services, { email }: Character): KeyObject {
  const secret = Buffer.from(keys.secret.lasting(formatSignerPurpose(email)));
  const curve = createECDH("prime256v1");
  curve.setPrivateKey(secret);
  const point = curve.getPublicKey();
  const [d, x, y] = [secret, point.subarray(1, 33), point.subarray(33)].map((part) => part.toString("base64url"));
  return createPrivateKey({ format: "jwk", key: { kty: "EC", crv: "P-256", d, x, y } });
}

export function createDemoSigner(services: Services, who: Character): SoftwareSigner {
  const person = personId(services, who);
  const origin =
    services.gate.governance.people.get(person)?.signingKeys[0]?.enrolled.body.origin ?? services.publicUrl;
  return { person, authenticator: softwareAuthenticator(origin, privateKeyOf(services, who)) };
}

export async function bringIn(services: Services, who: Character, offer: Offer, by?: Character): Promise<void> {
  const { name, email, keyKind } = who;
  const inviter = by ? personId(services, by) : CONSOLE;
  const { secret } = await invite(services, inviter, { clearance: "confidential", ...offer, name, email });
  const person = await acceptInvite(services, secret);
  if (keyKind)
    await enrolSigningKey(services, person, {
      person,
      ...createDemoSigner(services, who).authenticator.enrolment,
      kind: keyKind,
    });
}
