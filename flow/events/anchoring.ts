import { z } from "zod";
import { digest, index, runId, systemName, time } from "./scalars.ts";

export const anchorName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, "An anchor's name is up to 63 lowercase letters, digits, _ and -");

export const anchorKind = z.enum(["sigstore", "rfc3161", "witness"]);
export type AnchorKind = z.infer<typeof anchorKind>;

const seconds = z.int().positive();

export const ANCHORING_GOVERNANCE_EVENTS = {
  "anchor.added": z
    .strictObject({
      anchor: anchorName,
      kind: anchorKind,
      service: digest.describe("The permanent text that says where it is and which keys it signs with"),
      everySeconds: seconds.nullable().describe("Null for a witness that is reached by carrying files"),
      deadlineSeconds: seconds.describe("How long it may go without a new checkpoint before it is overdue"),
    })
    .describe("An outside service was chosen to vouch for checkpoints."),

  "anchor.removed": z
    .strictObject({ anchor: anchorName })
    .describe("An outside service is no longer asked. What it vouched for stays valid."),

  "anchor-key.rotated": z
    .strictObject({ key: z.base64().max(256).describe("The P-256 public key, as SPKI") })
    .describe("A new key signs this log's entries in Sigstore."),

  "log-key.rotated": z
    .strictObject({
      vkey: z.string().max(1024),
      handover: z.string().max(4096).describe("A note in which the outgoing key names the new one"),
    })
    .describe("A new key signs the log's checkpoints."),

  "secret.rotated": z
    .strictObject({ secret: z.int().min(2).describe("Its number. The first secret is 1") })
    .describe("A new secret encrypts and authenticates what is stored. Rows under earlier ones are being rewritten."),

  "secret.retired": z
    .strictObject({
      before: z.int().min(2).describe("The number of the oldest secret that is still accepted"),
      abandoned: z.int().nonnegative().describe("How many events had damaged rows, which were given up"),
    })
    .describe("The earlier secrets are no longer accepted, and can be destroyed."),
};

export const ANCHOR_FAULTS = ["unreachable", "refused", "invalid", "fork"] as const;

export const ANCHORING_OPERATION_EVENTS = {
  "anchor.recorded": z
    .strictObject({
      anchor: anchorName,
      kind: anchorKind,
      size: index.describe("It vouches for the events below this index"),
      root: z.string(),
      time: time.describe("By the service's clock"),
      receipt: digest.describe("The permanent text that holds the checkpoint and the service's answer"),
    })
    .describe("An outside party vouched for a checkpoint, and its answer was verified."),

  "anchor.failed": z
    .strictObject({ anchor: anchorName, fault: z.enum(ANCHOR_FAULTS), detail: z.string().max(512) })
    .describe("An outside service began to fail, or to fail in another way. Retries are not recorded."),

  "pack.exported": z
    .strictObject({
      from: time.nullable(),
      until: time.nullable().describe("The first instant after the period"),
      system: systemName.optional(),
      run: runId.optional().describe("For a pack of one run alone"),
      content: z.boolean().describe("Whether it holds content from the vault"),
    })
    .describe("Someone asked for a pack of evidence. This is recorded before its first byte is sent."),
};
