// Apart from `service.ts`, so that the gate's process does not load Sigstore's libraries.
import { X509Certificate } from "node:crypto";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { Refusal } from "../../../flow/refusal.ts";
import { selectServices } from "../../../ledger/anchors/signing-config.ts";
import { ED25519_COSIGNATURE, parseVkey } from "../../../ledger/format/vkey.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";
import type { Service } from "./service.ts";

/** Refuses keys and configs that could never verify an answer. Contacts no one. */
export function checkService(service: Service): void {
  try {
    if (service.kind === "witness" && parseVkey(nodeSha256, service.vkey).type !== ED25519_COSIGNATURE) {
      throw new Error("The key is a log's, and not a witness's.");
    }
    if (service.kind === "rfc3161") {
      for (const der of service.certificates) new X509Certificate(Buffer.from(der, "base64"));
    }
    if (service.kind === "sigstore") {
      selectServices(JSON.parse(service.signingConfig), new Date());
      if (TrustedRoot.fromJSON(JSON.parse(service.trustedRoot)).tlogs.length === 0) {
        throw new Error("The trusted root names no transparency log.");
      }
    }
  } catch (cause) {
    throw new Refusal("invalid", `This anchor cannot be used. ${(cause as Error).message}`, { cause });
  }
}

/** For people: the hosts that it contacts. */
export function listAddresses(service: Service): string[] {
  if (service.kind !== "sigstore") return service.url ? [service.url] : [];
  try {
    const { logs, authorities } = selectServices(JSON.parse(service.signingConfig), new Date());
    return [...logs, ...authorities].map((each) => each.url);
  } catch {
    // Its services have all expired. Each attempt to anchor fails, and says so.
    return [];
  }
}
