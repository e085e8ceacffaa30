import type { SigstoreCheck } from "../../ledger/format/receipt.ts";
import type { Sha256 } from "../../ledger/format/sha256.ts";

/** All that differs between verifying in Node and in a browser. */
export interface Platform {
  readonly sha256: Sha256;
  /** In lowercase. */
  toHex(bytes: Uint8Array): string;
  /** For files, which are hashed as they stream. */
  startSha256(): { update(bytes: Uint8Array): unknown; digest(): Uint8Array };
  /** Absent in a browser. */
  readonly checkSigstore?: SigstoreCheck;
}
