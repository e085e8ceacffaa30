import { randomBytes } from "node:crypto";
import { formatTimestampRequest, type Timestamp, verifyTimestamp } from "../format/timestamp.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { type Anchor, AnchorError, verified } from "./anchor.ts";
import { errorForStatus, post } from "./post.ts";

export interface Authority {
  readonly url: string;
  /** Its root, or its whole chain, in DER. */
  readonly certificates: readonly Uint8Array[];
  /** An Authorization header, for an authority that serves only its customers. */
  readonly authorization?: string | undefined;
}

export function authorityAnchor(authority: Authority): Anchor {
  return {
    async submit(checkpoint, signal) {
      const { reply, timestamp } = await stamp(authority, Buffer.from(checkpoint), signal);
      return {
        receipt: { kind: "rfc3161", checkpoint, reply: reply.toString("base64") },
        attestation: { by: timestamp.authority, time: timestamp.time },
      };
    },
  };
}

/** An authority may refuse inside a reply of status 200, so nothing is returned unchecked. */
export async function stamp(
  { url, certificates, authorization }: Authority,
  data: Uint8Array,
  signal: AbortSignal,
): Promise<{ reply: Buffer; timestamp: Timestamp }> {
  const nonce = randomBytes(8).readBigUInt64BE();
  const { status, body: reply } = await post({
    url,
    headers: { "content-type": "application/timestamp-query", ...(authorization ? { authorization } : {}) },
    body: formatTimestampRequest(nodeSha256, data, nonce),
    signal,
  });
  if (status !== 200 && status !== 201) throw errorForStatus(url, status);
  const timestamp = await verified(() => verifyTimestamp(reply, data, certificates));
  if (timestamp.nonce !== nonce) throw new AnchorError("invalid", "The timestamp answers another request.");
  return { reply, timestamp };
}
