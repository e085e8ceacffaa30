import { createHmac, randomBytes } from "node:crypto";

/** Stable ids for leaves, which say nothing without the deployment's key. */
export interface Pseudonyms {
  /** By email address or user name, in any letter case. An agent's `person` and a signer's address meet here. */
  person(name: string): string;
  of(kind: string, text: string): string;
}

export function createPseudonyms(key: Uint8Array): Pseudonyms {
  const of = (kind: string, text: string) =>
    createHmac("sha256", key).update(`${kind}\0${text}`).digest().subarray(0, 16).toString("base64url");
  return { of, person: (name) => `p_${of("person", name.normalize("NFKC").trim().toLowerCase())}` };
}

export const randomId = (prefix: "r" | "k"): string => `${prefix}_${randomBytes(16).toString("base64url")}`;
