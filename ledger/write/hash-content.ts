import { SALT_BYTES } from "../format/commitment.ts";
import { LedgerError } from "../format/error.ts";
import type { HashedContent } from "../log.ts";
import { pooledRandom } from "../store/random.ts";
import { Preimage } from "./preimage.ts";

/** It needs no head and no secret, so any thread can do it for a write that is still to come. */
export function hashContent(content: unknown, salt: Uint8Array = pooledRandom(SALT_BYTES)): HashedContent {
  if (salt.length !== SALT_BYTES) throw new LedgerError("malformed", `A salt has ${SALT_BYTES} bytes.`);
  const preimage = new Preimage(salt, content);
  const [commitment, json] = [preimage.sha256("base64url"), preimage.json()];
  return { commitment, salt: preimage.prefix("base64url"), json, bytes: preimage.jsonBytes };
}
