import { base64urlnopad } from "@scure/base";
import type { Assertion } from "../../flow/events/request.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Keyring, NewKey } from "../../gate-worker/governance/index.ts";

/** By their COSE numbers, most preferred first. The offline verifier knows these and no others. */
const ALGORITHMS = new Map<number, NewKey["algorithm"]>([
  [-7, "ES256"],
  [-8, "Ed25519"],
  [-257, "RS256"],
]);

const TIMEOUT_MS = 120_000;

const SENTENCES: Record<string, string> = {
  NotAllowedError: "No passkey was used. It was cancelled, it timed out, or this device could not verify you.",
  InvalidStateError: "This device holds one of your passkeys already.",
  SecurityError: "Passkeys do not work at this address. Open the one that the server printed.",
  ConstraintError: "This authenticator cannot verify you by PIN or biometrics, or cannot keep a passkey.",
};

const encode = (bytes: ArrayBuffer) => base64urlnopad.encode(new Uint8Array(bytes));

const descriptorsOf = (credentials: readonly string[]): PublicKeyCredentialDescriptor[] =>
  credentials.map((credential) => ({ type: "public-key", id: new Uint8Array(base64urlnopad.decode(credential)) }));

async function ask(ceremony: () => Promise<Credential | null>): Promise<PublicKeyCredential> {
  if (!("PublicKeyCredential" in window)) throw new Refusal("invalid", "This browser does not support passkeys.");
  try {
    const credential = await ceremony();
    if (!credential) throw new DOMException("No credential", "NotAllowedError");
    return credential as PublicKeyCredential;
  } catch (cause) {
    const { name, message } = cause as Error;
    throw new Refusal("invalid", SENTENCES[name] ?? `The authenticator failed: ${message}`, { cause });
  }
}

/** No attestation is asked for, so nothing signs the challenge here. Each later signature proves its own verification. */
export async function createPasskey({ person, name, email, keys }: Keyring): Promise<NewKey> {
  const publicKey: PublicKeyCredentialCreationOptions = {
    rp: { name: "Flowledger" },
    user: { id: new TextEncoder().encode(person), name: email, displayName: name },
    challenge: crypto.getRandomValues(new Uint8Array(32)),
    pubKeyCredParams: [...ALGORITHMS.keys()].map((alg) => ({ type: "public-key", alg })),
    authenticatorSelection: { residentKey: "required", requireResidentKey: true, userVerification: "required" },
    excludeCredentials: descriptorsOf(keys.filter(({ kind }) => kind === "passkey").map((key) => key.credential)),
    timeout: TIMEOUT_MS,
  };
  const credential = await ask(() => navigator.credentials.create({ publicKey }));
  const response = credential.response as AuthenticatorAttestationResponse;
  const [algorithm, info] = [ALGORITHMS.get(response.getPublicKeyAlgorithm()), response.getPublicKey()];
  if (!algorithm || !info) throw new Refusal("invalid", "This authenticator made a kind of key that is not supported.");
  return { kind: "passkey", credential: encode(credential.rawId), algorithm, publicKey: encode(info) };
}

/** With no credentials named, the browser offers every passkey that it has for this site. */
export async function assertWithPasskey(
  challenge: Uint8Array,
  credentials: readonly string[],
): Promise<{ credential: string; assertion: Assertion }> {
  const publicKey: PublicKeyCredentialRequestOptions = {
    challenge: new Uint8Array(challenge),
    allowCredentials: descriptorsOf(credentials),
    userVerification: "required",
    timeout: TIMEOUT_MS,
  };
  const { rawId, response } = await ask(() => navigator.credentials.get({ publicKey }));
  const { authenticatorData, clientDataJSON, signature } = response as AuthenticatorAssertionResponse;
  return {
    credential: encode(rawId),
    assertion: {
      authenticatorData: encode(authenticatorData),
      clientDataJSON: encode(clientDataJSON),
      signature: encode(signature),
    },
  };
}
