import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import canonicalize from "canonicalize";
import type { Json } from "../json.ts";

/** The digest by which a policy pins content: of a text's UTF-8, or of anything else's RFC 8785 form. */
export function computePin(content: Json): string {
  return bytesToHex(sha256(utf8ToBytes(typeof content === "string" ? content : (canonicalize(content) ?? ""))));
}
