import { X509Certificate } from "node:crypto";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { z } from "zod";
import type { Event } from "../../../flow/events/event.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { selectServices } from "../../../ledger/anchors/signing-config.ts";
import { ED25519_COSIGNATURE, parseVkey } from "../../../ledger/format/vkey.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";

const url = z
  .url({ protocol: /^https?$/, error: "An anchor's address starts with https:// or http://", abort: true })
  .refine((text) => !new URL(text).username && !new URL(text).password, {
    error: "An anchor's address is kept for good, so it may not hold a password",
  });

const json = z.string().max(256 * 1024);

export const serviceSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("witness"),
    vkey: z.string().max(1024),
    url: url.optional().describe("Absent across an air gap"),
  }),
  z.strictObject({
    kind: z.literal("rfc3161"),
    url,
    certificates: z.array(z.base64()).min(1).max(16),
    authorizationVariable: z
      .string()
      .regex(/^[A-Za-z_]\w{0,127}$/, "Give the name of an environment variable, and not its value")
      .optional(),
  }),
  z.strictObject({ kind: z.literal("sigstore"), signingConfig: json, trustedRoot: json }),
]);

/** Where an anchor is, and what its answers are checked against. It is kept in the log, as a permanent text. */
export type Service = z.infer<typeof serviceSchema>;

export async function readAnchorService(log: LogReader, added: Event<"anchor.added">): Promise<Service> {
  return serviceSchema.parse(JSON.parse(await log.text(added.body.service)));
}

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
