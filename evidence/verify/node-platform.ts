import { createHash } from "node:crypto";
import { nodeSha256 } from "../../ledger/node-sha256.ts";
import type { Platform } from "./platform.ts";

export const NODE: Platform = {
  sha256: nodeSha256,
  toHex: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("hex"),
  startSha256: () => createHash("sha256"),
  async checkSigstore(receipt, trustedRoot) {
    const { checkSigstore } = await import("../../ledger/anchors/check-sigstore.ts");
    return checkSigstore(receipt, trustedRoot);
  },
};
