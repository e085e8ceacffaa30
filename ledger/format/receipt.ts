import { utf8ToBytes } from "@noble/hashes/utils.js";
import { z } from "zod";
import { fromBase64 } from "./base64.ts";
import { canonicalJson } from "./canonical-json.ts";
import { type Checkpoint, parseCheckpoint } from "./checkpoint.ts";
import { verifyCosignatures } from "./cosignature.ts";
import { LedgerError } from "./error.ts";
import { parseNote } from "./note.ts";
import type { Trust } from "./trust.ts";
import type { VerifierKey } from "./vkey.ts";

export const MAX_RECEIPT_BYTES = 256 * 1024;

/** How far the log's clock and a service's may disagree. */
export const MAX_SKEW_MS = 5 * 60_000;

const receiptSchema = z.discriminatedUnion("kind", [
  /** The checkpoint carries the witness's cosignature. */
  z.strictObject({ kind: z.literal("witness"), checkpoint: z.string() }),
  /** The authority's whole reply over the checkpoint's bytes, in base64. */
  z.strictObject({ kind: z.literal("rfc3161"), checkpoint: z.string(), reply: z.string() }),
  /** A Sigstore bundle over the checkpoint's bytes, and the anchor key as SPKI in base64. */
  z.strictObject({ kind: z.literal("sigstore"), checkpoint: z.string(), bundle: z.json(), key: z.string() }),
]);

/** What an outside service gave for a checkpoint. It can be checked with no help from the log or the service. */
export type Receipt = z.infer<typeof receiptSchema>;
export type SigstoreReceipt = Extract<Receipt, { kind: "sigstore" }>;

/** That the checkpoint existed at `time`, on the word of `by`. */
export interface Attestation {
  readonly by: string;
  readonly time: Date;
  readonly witness?: VerifierKey;
}

/** Needs Node, so it is handed in by those who have it. */
export type SigstoreCheck = (receipt: SigstoreReceipt, trustedRoot: string) => Attestation | Promise<Attestation>;

/** One line. */
export const formatReceipt = (receipt: Receipt): string => canonicalJson(receipt);

export function parseReceipt(text: string): Receipt {
  try {
    return receiptSchema.parse(JSON.parse(text));
  } catch (cause) {
    throw new LedgerError("malformed", "The text is not an anchor's receipt.", { cause });
  }
}

export function receiptCheckpoint(receipt: Receipt): Checkpoint {
  return parseCheckpoint(parseNote(receipt.checkpoint).text);
}

/** Throws unless a service that `trust` names made the receipt. */
export async function verifyReceipt(
  receipt: Receipt,
  trust: Trust,
  checkSigstore?: SigstoreCheck,
): Promise<Attestation> {
  switch (receipt.kind) {
    case "witness": {
      const [cosigned] = verifyCosignatures(parseNote(receipt.checkpoint), trust.witnesses);
      if (!cosigned) throw new LedgerError("bad-signature", "No trusted witness cosigned the checkpoint.");
      return { by: cosigned.key.name, time: cosigned.time, witness: cosigned.key };
    }
    case "rfc3161": {
      // Loaded late, like the Sigstore check: its libraries are large, and most commands never need them.
      const { verifyTimestamp } = await import("./timestamp.ts");
      const stamp = await verifyTimestamp(
        fromBase64(receipt.reply),
        utf8ToBytes(receipt.checkpoint),
        trust.authorities,
      );
      return { by: stamp.authority, time: stamp.time };
    }
    case "sigstore":
      return verifyUnderAnyRoot(receipt, trust, checkSigstore);
  }
}

async function verifyUnderAnyRoot(
  receipt: SigstoreReceipt,
  trust: Trust,
  check: SigstoreCheck | undefined,
): Promise<Attestation> {
  if (trust.anchorKeys.length > 0 && !trust.anchorKeys.includes(receipt.key)) {
    throw new LedgerError("bad-signature", "The Sigstore entry was made with an anchor key that is not trusted.");
  }
  let failure: unknown = new LedgerError("bad-signature", "No Sigstore log is trusted.");
  for (const root of trust.sigstoreRoots) {
    try {
      if (check) return await check(receipt, root);
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
