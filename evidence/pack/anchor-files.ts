import { fromBase64 } from "../../ledger/format/base64.ts";
import type { Receipt } from "../../ledger/format/receipt.ts";

/** A receipt as the files that `cosign verify-blob`, `openssl ts -verify` and witness tools read, by name. */
export function anchorFiles(receipt: Receipt): Record<string, string | Uint8Array> {
  const { checkpoint } = receipt;
  switch (receipt.kind) {
    case "witness":
      return { checkpoint };
    case "rfc3161":
      return { checkpoint, "timestamp.tsr": fromBase64(receipt.reply) };
    case "sigstore":
      return {
        checkpoint,
        "bundle.sigstore.json": JSON.stringify(receipt.bundle),
        "key.pub": `-----BEGIN PUBLIC KEY-----\n${receipt.key.replace(/.{1,64}/g, "$&\n")}-----END PUBLIC KEY-----\n`,
      };
  }
}
