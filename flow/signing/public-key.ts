import { ed25519 } from "@noble/curves/ed25519.js";
import { p256 } from "@noble/curves/nist.js";
import { bitLen, equalBytes } from "@noble/curves/utils.js";
import { hexToBytes } from "@noble/hashes/utils.js";
import { base64urlnopad } from "@scure/base";
import { BitString, fromBER, Integer, Null, ObjectIdentifier, Sequence } from "asn1js";
import { PKCS1_SHA256 } from "micro-rsa-dsa-dh/rsa.js";
import type { Body } from "../events/event.ts";

export type PublicKey = Pick<Body<"signing-key.enrolled">, "algorithm" | "publicKey">;
type Verifier = (signed: Uint8Array, signature: Uint8Array) => boolean;

/** DER has one spelling, so all of a SubjectPublicKeyInfo before the point is fixed (RFC 5480, RFC 8410). */
const P256_PREFIX = hexToBytes("3059301306072a8648ce3d020106082a8648ce3d030107034200");
const ED25519_PREFIX = hexToBytes("302a300506032b6570032100");

const RSA_ENCRYPTION = "1.2.840.113549.1.1.1";
const RSA_EXPONENT = 65537n;
const RSA_BITS = { least: 2048, most: 4096 };

function pointAfter(prefix: Uint8Array, length: number, info: Uint8Array): Uint8Array | undefined {
  const fits = info.length === prefix.length + length && equalBytes(info.subarray(0, prefix.length), prefix);
  return fits ? info.subarray(prefix.length) : undefined;
}

function es256(info: Uint8Array): Verifier | undefined {
  const point = pointAfter(P256_PREFIX, 65, info);
  if (!point || !p256.utils.isValidPublicKey(point, false)) return undefined;
  // Half of all authenticators' signatures have a high S.
  return (signed, signature) => p256.verify(signature, signed, point, { format: "der", lowS: false });
}

function eddsa(info: Uint8Array): Verifier | undefined {
  const point = pointAfter(ED25519_PREFIX, 32, info);
  // Anyone can sign for a point of small order, so its owner could disown every signature.
  if (!point || ed25519.Point.fromBytes(point).isSmallOrder()) return undefined;
  return (signed, signature) => ed25519.verify(signature, signed, point, { zip215: false });
}

function memberOf(bytes: Uint8Array, place: number): unknown {
  const { result } = fromBER(bytes);
  return result instanceof Sequence ? result.valueBlock.value[place] : undefined;
}

/** RFC 3279, section 2.3.1. */
function rsaInfo(n: bigint): Uint8Array {
  const key = new Sequence({ value: [Integer.fromBigInt(n), Integer.fromBigInt(RSA_EXPONENT)] });
  const algorithm = new Sequence({ value: [new ObjectIdentifier({ value: RSA_ENCRYPTION }), new Null()] });
  return new Uint8Array(new Sequence({ value: [algorithm, new BitString({ valueHex: key.toBER() })] }).toBER());
}

function rs256(info: Uint8Array): Verifier | undefined {
  const key = memberOf(info, 1);
  const modulus = key instanceof BitString ? memberOf(key.valueBlock.valueHexView, 0) : undefined;
  const n = modulus instanceof Integer ? modulus.toBigInt() : 0n;
  if (n % 2n !== 1n || bitLen(n) < RSA_BITS.least || bitLen(n) > RSA_BITS.most) return undefined;
  if (!equalBytes(info, rsaInfo(n))) return undefined;
  return (signed, signature) => PKCS1_SHA256.verify({ n, e: RSA_EXPONENT }, signed, signature);
}

const READERS = { ES256: es256, Ed25519: eddsa, RS256: rs256 };

/** Nothing, unless the bytes are exactly a sound key of the algorithm. The verifier throws on a malformed signature. */
export function createVerifier({ algorithm, publicKey }: PublicKey): Verifier | undefined {
  try {
    return READERS[algorithm](base64urlnopad.decode(publicKey));
  } catch {
    return undefined;
  }
}

export const isSoundPublicKey = (key: PublicKey): boolean => createVerifier(key) !== undefined;
