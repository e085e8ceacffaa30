import type { Follower } from "../follower.ts";
import type { Idempotency } from "../log.ts";
import { readAll, readIndexes } from "../read-leaves.ts";
import { type Claim, checkClaim, type StoredClaim } from "../store/idempotency.ts";

/** Answers a write whose idempotency key is already in the log. It needs no place in a batch. */
export async function repeat<Reply>(
  { store, tree }: Follower,
  idempotency: Idempotency<Reply>,
  claim: Claim,
  stored: StoredClaim,
): Promise<Reply> {
  const last = stored.first + stored.count - 1;
  // The last leaf alone first, so that a forged count cannot make the whole log be read.
  const ending = await readIndexes(store, tree, last >= 0 && last < tree.head.size ? [last] : []);
  checkClaim(claim, stored, ending[0]);
  return idempotency.repeat([...(await readAll(store, tree, stored.first, last)), ...ending]);
}
