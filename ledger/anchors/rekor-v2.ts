import { createPublicKey } from "node:crypto";
import type { TransparencyLogEntry as CompleteEntry } from "@sigstore/bundle";
import { TransparencyLogEntry } from "@sigstore/protobuf-specs";
import type { SignatureBundle, Witness } from "@sigstore/sign";
import { verified } from "./anchor.ts";
import { errorForStatus, post, under } from "./post.ts";

/** In place of `RekorWitness`, which describes every key to Rekor v2 as a certificate, and is refused for it. */
export function rekorV2(baseUrl: string, signal: AbortSignal): Witness {
  const url = under(baseUrl, "api/v2/log/entries");
  return {
    async testify(content, publicKeyPem) {
      const body = JSON.stringify(entryRequest(content, publicKeyPem));
      const answer = await post({ url, headers: { "content-type": "application/json" }, body, signal });
      if (answer.status !== 201 && answer.status !== 200) throw errorForStatus(url, answer.status);
      return { tlogEntries: [await verified(() => parseEntry(answer.body.toString()))] };
    },
  };
}

function entryRequest(content: SignatureBundle, publicKeyPem: string): object {
  if (content.$case !== "messageSignature") throw new TypeError("Rekor v2 logs only message signatures.");
  const { messageDigest, signature } = content.messageSignature;
  const rawBytes = createPublicKey(publicKeyPem).export({ type: "spki", format: "der" }).toString("base64");
  return {
    hashedRekordRequestV002: {
      digest: messageDigest.digest.toString("base64"),
      signature: {
        content: signature.toString("base64"),
        verifier: { publicKey: { rawBytes }, keyDetails: "PKIX_ECDSA_P256_SHA_256" },
      },
    },
  };
}

function parseEntry(text: string): CompleteEntry {
  const { logId, kindVersion, ...entry } = TransparencyLogEntry.fromJSON(JSON.parse(text));
  if (!logId || !kindVersion) throw new Error("Rekor's answer is not a log entry.");
  return { ...entry, logId, kindVersion };
}
