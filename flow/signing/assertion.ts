import { ed25519 } from "@noble/curves/ed25519.js";
import { p256 } from "@noble/curves/nist.js";
import { equalBytes } from "@noble/curves/utils.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { base64urlnopad } from "@scure/base";
import type { Body } from "../events/event.ts";
import type { Assertion, SignatureFault } from "../events/request.ts";

type Key = Pick<Body<"signing-key.enrolled">, "kind" | "algorithm" | "publicKey" | "origin">;

/** Authenticator data: the hash of the relying party's id, then the flags (WebAuthn section 6.1). */
const FLAGS_OFFSET = 32;
const USER_PRESENT = 0x01;
const USER_VERIFIED = 0x04;

function verifies({ algorithm, publicKey }: Key, signed: Uint8Array, signature: Uint8Array): boolean {
  const info = base64urlnopad.decode(publicKey);
  switch (algorithm) {
    case "ES256":
      return p256.verify(signature, signed, info.slice(-65), { format: "der", lowS: false });
    case "Ed25519":
      return ed25519.verify(signature, signed, info.slice(-32));
    case "RS256":
      return false;
  }
}

/** Why an assertion is not this key's signature over this challenge, if it is not. */
export function faultOfAssertion(key: Key, challenge: Uint8Array, assertion: Assertion): SignatureFault | undefined {
  try {
    const authenticatorData = base64urlnopad.decode(assertion.authenticatorData);
    const clientDataJSON = base64urlnopad.decode(assertion.clientDataJSON);
    const client = JSON.parse(new TextDecoder().decode(clientDataJSON));
    if (client.type !== "webauthn.get" || client.challenge !== base64urlnopad.encode(challenge))
      return "other-statement";

    const relyingParty = sha256(utf8ToBytes(new URL(key.origin).hostname));
    const isOurs = client.origin === key.origin && equalBytes(authenticatorData.slice(0, FLAGS_OFFSET), relyingParty);
    if (!isOurs || client.crossOrigin === true) return "other-origin";

    const required = key.kind === "passkey" ? USER_PRESENT | USER_VERIFIED : USER_PRESENT;
    if (((authenticatorData[FLAGS_OFFSET] ?? 0) & required) !== required) return "no-user-verification";

    const signed = concatBytes(authenticatorData, sha256(clientDataJSON));
    return verifies(key, signed, base64urlnopad.decode(assertion.signature)) ? undefined : "bad-signature";
  } catch {
    return "bad-signature";
  }
}
