import { createPublicKey } from "node:crypto";
import { bundleFromJSON, type TransparencyLogEntry } from "@sigstore/bundle";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { toSignedEntity, toTrustMaterial, Verifier } from "@sigstore/verify";
import { LedgerError } from "../format/error.ts";
import type { Attestation, SigstoreReceipt } from "../format/receipt.ts";

/** Offline: the bundle signs the checkpoint with the receipt's key, and a log of the trusted root holds that. */
export function checkSigstore(receipt: SigstoreReceipt, trustedRoot: string): Attestation {
  try {
    const root = TrustedRoot.fromJSON(JSON.parse(trustedRoot));
    const publicKey = createPublicKey({ key: Buffer.from(receipt.key, "base64"), type: "spki", format: "der" });
    const bundle = bundleFromJSON(receipt.bundle);
    const entity = toSignedEntity(bundle, Buffer.from(receipt.checkpoint));
    if (entity.key.$case !== "public-key" || bundle.content.$case !== "messageSignature") {
      throw new Error("it is not a message signed with a key of our own");
    }
    const material = toTrustMaterial(root, () => ({ publicKey, validFor: () => true }));
    new Verifier(material, { ctlogThreshold: 0 }).verify(entity);

    // @sigstore/verify 3 leaves out the next two checks. Whoever watches the log for our key relies on the first.
    if (!entity.tlogEntries.every((entry) => loggedKey(entry) === receipt.key)) {
      throw new Error("the log entry names another key than the one that signed");
    }
    if (!entity.tlogEntries.every((entry) => entry.inclusionProof)) {
      throw new Error("the log promised the entry and did not prove it");
    }

    const times = entity.timestamps.flatMap((stamp) => {
      if (stamp.$case === "timestamp-authority") return [stamp.timestamp.signingTime.getTime()];
      return stamp.tlogEntry.inclusionPromise ? [Number(stamp.tlogEntry.integratedTime) * 1000] : [];
    });
    const logs = root.tlogs.filter(({ logId }) =>
      entity.tlogEntries.some((entry) => logId?.keyId.equals(entry.logId.keyId)),
    );
    return { by: logs.map(({ baseUrl }) => baseUrl).join(" and ") || "Sigstore", time: new Date(Math.min(...times)) };
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new LedgerError("bad-signature", `The Sigstore bundle does not verify: ${reason}.`, { cause });
  }
}

function loggedKey({ canonicalizedBody, kindVersion }: TransparencyLogEntry): string | undefined {
  const { spec } = JSON.parse(canonicalizedBody.toString());
  if (kindVersion.version === "0.0.2") return spec.hashedRekordV002?.signature?.verifier?.publicKey?.rawBytes;
  const pem = Buffer.from(spec.signature.publicKey.content, "base64");
  return createPublicKey(pem).export({ type: "spki", format: "der" }).toString("base64");
}
