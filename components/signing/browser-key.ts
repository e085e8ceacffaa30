import { p256 } from "@noble/curves/nist.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { base64urlnopad } from "@scure/base";
import { createStore, get, set } from "idb-keyval";
import type { Assertion } from "../../flow/events/request.ts";
import type { NewKey } from "../../gate-worker/governance/index.ts";

/** Present but not verified, which is all that a browser key can claim; then a counter of 0. */
const FLAGS_AND_COUNTER = Uint8Array.of(0x01, 0, 0, 0, 0);

const { encode } = base64urlnopad;
const shelf = () => createStore("flowledger", "signing-keys");

/** Scripts can use the private half in this browser profile, and cannot read it out. */
export async function createBrowserKey(): Promise<NewKey> {
  const pair = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]);
  const info = new Uint8Array(await crypto.subtle.exportKey("spki", pair.publicKey));
  const credential = encode(sha256(info));
  await set(credential, pair.privateKey, shelf());
  return { kind: "browser", credential, algorithm: "ES256", publicKey: encode(info) };
}

/** In the shape of a WebAuthn assertion, so that one verifier checks both kinds. Nothing, if another browser has the key. */
export async function assertWithBrowserKey(challenge: Uint8Array, credential: string): Promise<Assertion | undefined> {
  const key = await get<CryptoKey>(credential, shelf());
  if (!key) return undefined;
  const client = { type: "webauthn.get", challenge: encode(challenge), origin: location.origin };
  const clientDataJSON = utf8ToBytes(JSON.stringify(client));
  const authenticatorData = concatBytes(sha256(utf8ToBytes(location.hostname)), FLAGS_AND_COUNTER);
  const signed = new Uint8Array(concatBytes(authenticatorData, sha256(clientDataJSON)));
  const compact = new Uint8Array(await crypto.subtle.sign({ name: "ECDSA", hash: "SHA-256" }, key, signed));
  return {
    authenticatorData: encode(authenticatorData),
    clientDataJSON: encode(clientDataJSON),
    signature: encode(p256.Signature.fromBytes(compact, "compact").toBytes("der")),
  };
}
