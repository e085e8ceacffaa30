import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { describe, expect, test } from "vitest";
import { faultOfAssertion } from "./assertion.ts";
import { isSoundPublicKey } from "./public-key.ts";

const ORIGIN = "https://ledger.example.com";
const CHALLENGE = Buffer.alloc(32, 7);
const CLIENT = { type: "webauthn.get", challenge: CHALLENGE.toString("base64url"), origin: ORIGIN };

const sha256 = (data) => createHash("sha256").update(data).digest();
const infoOf = ({ publicKey }) => publicKey.export({ type: "spki", format: "der" });

const PAIRS = {
  ES256: generateKeyPairSync("ec", { namedCurve: "P-256" }),
  Ed25519: generateKeyPairSync("ed25519"),
  RS256: generateKeyPairSync("rsa", { modulusLength: 2048 }),
};

/** Signed by OpenSSL, so that the verifier is checked against another implementation. */
function faultOf({
  algorithm = "ES256",
  kind = "passkey",
  client = JSON.stringify(CLIENT),
  party = "ledger.example.com",
  tail = [0x05, 0, 0, 0, 9],
  change = (signature) => signature,
}) {
  const authenticatorData = Buffer.concat([sha256(party), Buffer.from(tail)]);
  const signed = Buffer.concat([authenticatorData, sha256(client)]);
  const signature = sign(algorithm === "Ed25519" ? null : "sha256", signed, PAIRS[algorithm].privateKey);
  const publicKey = infoOf(PAIRS[algorithm]).toString("base64url");
  return faultOfAssertion({ kind, algorithm, publicKey, origin: ORIGIN }, CHALLENGE, {
    authenticatorData: authenticatorData.toString("base64url"),
    clientDataJSON: Buffer.from(client).toString("base64url"),
    signature: change(signature).toString("base64url"),
  });
}

const clientWith = (members) => JSON.stringify({ ...CLIENT, ...members });

describe.each(Object.keys(PAIRS))("%s", (algorithm) => {
  test("verifies, whichever half its S falls in", () => {
    for (let round = 0; round < 16; round++) expect(faultOf({ algorithm })).toBeUndefined();
  });

  test("does not verify with a bit flipped, or with bytes after it", () => {
    const flipped = (signature) => Buffer.from(signature.with(20, signature[20] ^ 1));
    expect(faultOf({ algorithm, change: flipped })).toBe("bad-signature");
    expect(faultOf({ algorithm, change: (signature) => Buffer.concat([signature, Buffer.of(0)]) })).toBe(
      "bad-signature",
    );
  });

  test("takes only its own kind of key, with nothing around it", () => {
    const isSound = (info) => isSoundPublicKey({ algorithm, publicKey: info.toString("base64url") });
    for (const [other, pair] of Object.entries(PAIRS)) expect(isSound(infoOf(pair))).toBe(other === algorithm);
    const info = infoOf(PAIRS[algorithm]);
    expect(isSound(Buffer.concat([Buffer.from("a note"), info]))).toBe(false);
    expect(isSound(Buffer.concat([info, Buffer.from("a note")]))).toBe(false);
  });
});

test.each([
  ["a point off the curve", "ES256", Buffer.concat([infoOf(PAIRS.ES256).subarray(0, 27), Buffer.alloc(64, 1)])],
  [
    "a point of small order",
    "Ed25519",
    Buffer.concat([infoOf(PAIRS.Ed25519).subarray(0, 12), Buffer.of(1), Buffer.alloc(31)]),
  ],
  ["a short modulus", "RS256", infoOf(generateKeyPairSync("rsa", { modulusLength: 1024 }))],
  ["a small exponent", "RS256", infoOf(generateKeyPairSync("rsa", { modulusLength: 2048, publicExponent: 3 }))],
])("%s is no sound key", (_, algorithm, info) => {
  expect(isSoundPublicKey({ algorithm, publicKey: info.toString("base64url") })).toBe(false);
});

const NOTE = "do not compare clientDataJSON against a template. See https://goo.gl/yabPex";

test.each([
  ["Chromium's note", { client: clientWith({ crossOrigin: false, other_keys_can_be_added_here: NOTE }) }],
  ["Android's spelling", { client: clientWith({ androidPackageName: "com.android.chrome" }).replaceAll("/", "\\/") }],
  ["Firefox's members", { client: JSON.stringify({ clientExtensions: {}, hashAlgorithm: "SHA-256", ...CLIENT }) }],
  ["a synced passkey's flags", { tail: [0x1d, 0, 0, 0, 0] }],
  ["a browser key, which cannot verify its user", { kind: "browser", tail: [0x01, 0, 0, 0, 0] }],
])("takes %s", (_, made) => {
  expect(faultOf(made)).toBeUndefined();
});

test.each([
  ["a member of the signer's own", { client: clientWith({ note: "Ada Roth" }) }, "extra-data"],
  ["a text under a known name", { client: clientWith({ other_keys_can_be_added_here: "Ada Roth" }) }, "extra-data"],
  ["a text under a repeated name", { client: `{"type":"Ada Roth",${clientWith({}).slice(1)}` }, "extra-data"],
  ["a text under __proto__", { client: `{"__proto__":"Ada Roth",${clientWith({}).slice(1)}` }, "extra-data"],
  ["white space", { client: `${clientWith({})} \t ` }, "extra-data"],
  ["extension data", { tail: [0x85, 0, 0, 0, 0, 0xa0] }, "extra-data"],
  ["a registration", { client: clientWith({ type: "webauthn.create" }) }, "other-statement"],
  ["another challenge", { client: clientWith({ challenge: "AAAA" }) }, "other-statement"],
  ["another origin", { client: clientWith({ origin: "https://other.example.com" }) }, "other-origin"],
  ["another relying party", { party: "example.com" }, "other-origin"],
  ["a frame in another site", { client: clientWith({ crossOrigin: true }) }, "other-origin"],
  ["presence without verification", { tail: [0x01, 0, 0, 0, 0] }, "no-user-verification"],
  ["verification without presence", { tail: [0x04, 0, 0, 0, 0] }, "no-user-verification"],
  ["authenticator data that is cut short", { tail: [0x05] }, "bad-signature"],
  ["client data that is not JSON", { client: "{" }, "bad-signature"],
])("refuses %s", (_, made, fault) => {
  expect(faultOf(made)).toBe(fault);
});
