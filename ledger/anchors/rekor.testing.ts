import { spawnSync } from "node:child_process";
import { createHash, createPublicKey, generateKeyPairSync, sign } from "node:crypto";
import { canonicalJson } from "../format/canonical-json.ts";
import { leafHash, merkleRoot } from "../format/merkle.ts";
import { inclusionSpans } from "../format/proof.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { listen } from "./loopback.testing.ts";

/** For `it.skipIf`. In CI nothing is skipped, so the tests fail where cosign is missing. */
export const withoutCosign = spawnSync("cosign", ["version"]).status !== 0 && !process.env.CI;
if (withoutCosign) console.warn("Skipped: the tests that run cosign, which is not on PATH.");

const base64 = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
const VALID = { start: "2020-01-01T00:00:00Z" };

/** A stand-in for Rekor with a real tree and real signatures, so that cosign can judge what is made from its replies. */
export async function startRekor(version: 1 | 2, authority?: { url: string; certificate: Buffer; root: Buffer }) {
  const { privateKey, publicKey } =
    version === 1 ? generateKeyPairSync("ec", { namedCurve: "P-256" }) : generateKeyPairSync("ed25519");
  const spki = publicKey.export({ type: "spki", format: "der" });
  const name = "127.0.0.1";
  const noteKey = Buffer.concat([Buffer.from(`${name}\n\x01`), spki.subarray(-32)]);
  const logId = createHash("sha256")
    .update(version === 1 ? spki : noteKey)
    .digest();
  const signed = (text: string) => sign(version === 1 ? "sha256" : null, Buffer.from(text), privateKey);
  const hashes = [leafHash(nodeSha256, "someone else's entry")];
  const state = { rewrite: (body) => body };

  function integrate(entry: object) {
    const body = Buffer.from(canonicalJson(state.rewrite(entry)));
    const index = hashes.push(leafHash(nodeSha256, body)) - 1;
    const root = merkleRoot(nodeSha256, hashes);
    const text = `${version === 1 ? `${name} - 1` : name}\n${hashes.length}\n${base64(root)}\n`;
    const checkpoint = `${text}\n— ${name} ${base64(Buffer.concat([logId.subarray(0, 4), signed(text)]))}\n`;
    const proof = inclusionSpans(index, hashes.length).map(({ from, to }) => merkleRoot(nodeSha256, hashes, from, to));
    return { body: base64(body), index, root, checkpoint, proof, size: hashes.length };
  }

  function answerV1(proposed) {
    createPublicKey(Buffer.from(proposed.spec.signature.publicKey.content, "base64"));
    const { body, index, root, checkpoint, proof, size } = integrate(proposed);
    const entry = { body, integratedTime: Math.floor(Date.now() / 1000), logID: hex(logId), logIndex: index };
    const inclusionProof = { logIndex: index, treeSize: size, rootHash: hex(root), hashes: proof.map(hex), checkpoint };
    const signedEntryTimestamp = base64(signed(canonicalJson(entry)));
    return { [hex(hashes[index])]: { ...entry, verification: { signedEntryTimestamp, inclusionProof } } };
  }

  function answerV2({ hashedRekordRequestV002: { digest, signature } }) {
    const spec = { hashedRekordV002: { data: { algorithm: "SHA2_256", digest }, signature } };
    const { body, index, root, checkpoint, proof, size } = integrate({
      apiVersion: "0.0.2",
      kind: "hashedrekord",
      spec,
    });
    return {
      logIndex: String(index),
      logId: { keyId: base64(logId) },
      kindVersion: { kind: "hashedrekord", version: "0.0.2" },
      inclusionProof: {
        logIndex: String(index),
        rootHash: base64(root),
        treeSize: String(size),
        hashes: proof.map(base64),
        checkpoint: { envelope: checkpoint },
      },
      canonicalizedBody: body,
    };
  }

  const server = await listen(({ path, body }) => {
    if (path !== `/api/v${version}/log/entries`) return { status: 404 };
    const answer = (version === 1 ? answerV1 : answerV2)(JSON.parse(body.toString()));
    return { status: 201, headers: { "content-type": "application/json" }, body: JSON.stringify(answer) };
  });
  const service = (url: string, majorApiVersion: number) => ({
    url,
    majorApiVersion,
    validFor: VALID,
    operator: "test",
  });
  const signingConfig = {
    mediaType: "application/vnd.dev.sigstore.signingconfig.v0.2+json",
    rekorTlogUrls: [service(server.url, version)],
    tsaUrls: authority ? [service(authority.url, 1)] : [],
    rekorTlogConfig: { selector: "ANY" },
    tsaConfig: { selector: "ANY" },
  };
  const keyDetails = version === 1 ? "PKIX_ECDSA_P256_SHA_256" : "PKIX_ED25519";
  const trustedRoot = {
    mediaType: "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
    tlogs: [
      {
        baseUrl: server.url,
        hashAlgorithm: "SHA2_256",
        publicKey: { rawBytes: base64(spki), keyDetails, validFor: VALID },
        logId: { keyId: base64(logId) },
      },
    ],
    timestampAuthorities: (authority ? [authority] : []).map(({ url, certificate, root }) => ({
      uri: url,
      subject: { commonName: "test-tsa" },
      certChain: { certificates: [certificate, root].map((der) => ({ rawBytes: base64(der) })) },
      validFor: VALID,
    })),
  };
  return { ...server, state, signingConfig: JSON.stringify(signingConfig), trustedRoot: JSON.stringify(trustedRoot) };
}
