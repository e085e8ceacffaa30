import { createHmac } from "node:crypto";
import type { Keys } from "../../../ledger/keys.ts";

/** Shows that the worker wrote a row. Whoever can only write to the database cannot make one. */
export function computeMac(keys: Keys, heading: string, data: string | Uint8Array): string {
  return createHmac("sha256", keys.secret.derive("projections"))
    .update(`${heading}\n`)
    .update(data)
    .digest("base64url");
}
