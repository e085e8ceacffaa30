import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import canonicalize from "canonicalize";
import type { Body } from "../events/event.ts";

const DOMAIN = "flowledger/signing-key/v1\n";

/** A key and whose it is to be. */
export type Enrolment = Omit<Body<"signing-key.enrolled">, "vouchedBy">;

/** The WebAuthn challenge by which an earlier key, or an admin's, vouches for a new one. */
export function enrolmentChallenge(log: string, enrolment: Enrolment): Uint8Array {
  const { person, kind, credential, algorithm, publicKey, origin } = enrolment;
  return sha256(utf8ToBytes(DOMAIN + canonicalize({ log, person, kind, credential, algorithm, publicKey, origin })));
}
