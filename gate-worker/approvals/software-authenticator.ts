import { createHash, createPublicKey, generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import type { Body } from "../../flow/events/event.ts";
import type { Assertion } from "../../flow/events/request.ts";
import { USER_PRESENT, USER_VERIFIED } from "../../flow/signing/assertion.ts";

type Enrolment = Pick<Body<"signing-key.enrolled">, "kind" | "credential" | "algorithm" | "publicKey" | "origin">;

/** Stands in for a person's passkey, for the demo's fictional signers and for benchmarks. It verifies nobody. */
export interface SoftwareAuthenticator {
  /** What `signing-key.enrolled` records of it. */
  readonly enrolment: Enrolment;
  assert(challenge: Uint8Array, flags?: number): Assertion;
}

const sha256 = (data: string | Uint8Array) => createHash("sha256").update(data).digest();

/** `privateKey` is on P-256. */
export function softwareAuthenticator(
  origin: string,
  privateKey: KeyObject = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey,
): SoftwareAuthenticator {
  const info = createPublicKey(privateKey).export({ type: "spki", format: "der" });
  const credential = sha256(info).toString("base64url");
  return {
    enrolment: { kind: "passkey", credential, algorithm: "ES256", publicKey: info.toString("base64url"), origin },
    assert(challenge, flags = USER_PRESENT | USER_VERIFIED) {
      const authenticatorData = Buffer.concat([sha256(new URL(origin).hostname), Uint8Array.of(flags, 0, 0, 0, 0)]);
      const client = { type: "webauthn.get", challenge: Buffer.from(challenge).toString("base64url"), origin };
      const clientDataJSON = Buffer.from(JSON.stringify(client));
      const signature = sign("sha256", Buffer.concat([authenticatorData, sha256(clientDataJSON)]), privateKey);
      return {
        authenticatorData: authenticatorData.toString("base64url"),
        clientDataJSON: clientDataJSON.toString("base64url"),
        signature: signature.toString("base64url"),
      };
    },
  };
}
