import { equalBytes } from "@noble/curves/utils.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { base64urlnopad } from "@scure/base";
import type { Body } from "../events/event.ts";
import type { Assertion, SignatureFault } from "../events/request.ts";
import { parseClientData } from "./client-data.ts";
import { createVerifier } from "./public-key.ts";

type Key = Pick<Body<"signing-key.enrolled">, "kind" | "algorithm" | "publicKey" | "origin">;

/** The hash of the relying party's id, the flags and a counter (WebAuthn section 6.1). No extension is asked for. */
const AUTHENTICATOR_DATA_BYTES = 37;
const FLAGS_OFFSET = 32;
export const USER_PRESENT = 0x01;
export const USER_VERIFIED = 0x04;

function faultOf(key: Key, challenge: Uint8Array, assertion: Assertion): SignatureFault | undefined {
  const authenticatorData = base64urlnopad.decode(assertion.authenticatorData);
  const clientDataJSON = base64urlnopad.decode(assertion.clientDataJSON);
  const client = parseClientData(clientDataJSON);
  if (!client || authenticatorData.length > AUTHENTICATOR_DATA_BYTES) return "extra-data";
  if (authenticatorData.length < AUTHENTICATOR_DATA_BYTES) return "bad-signature";
  if (client.type !== "webauthn.get" || client.challenge !== base64urlnopad.encode(challenge)) return "other-statement";

  const relyingParty = sha256(utf8ToBytes(new URL(key.origin).hostname));
  const isOurs = client.origin === key.origin && equalBytes(authenticatorData.slice(0, FLAGS_OFFSET), relyingParty);
  if (!isOurs || client.crossOrigin) return "other-origin";

  const required = key.kind === "passkey" ? USER_PRESENT | USER_VERIFIED : USER_PRESENT;
  if (((authenticatorData[FLAGS_OFFSET] ?? 0) & required) !== required) return "no-user-verification";

  const signed = concatBytes(authenticatorData, sha256(clientDataJSON));
  return createVerifier(key)?.(signed, base64urlnopad.decode(assertion.signature)) ? undefined : "bad-signature";
}

/** Why an assertion is not this key's signature over this challenge, if it is not. */
export function faultOfAssertion(key: Key, challenge: Uint8Array, assertion: Assertion): SignatureFault | undefined {
  try {
    return faultOf(key, challenge, assertion);
  } catch {
    return "bad-signature";
  }
}
