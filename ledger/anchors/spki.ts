import { createPublicKey, type KeyObject } from "node:crypto";

/** The public half of a private key, in base64. */
export function toSpki(key: KeyObject): string {
  return createPublicKey(key).export({ type: "spki", format: "der" }).toString("base64");
}
