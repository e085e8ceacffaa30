import type { Sql } from "postgres";
import type { Follower } from "../follower.ts";
import type { RewriteStep, Rewriting } from "../log.ts";
import { reencryptVault } from "./reencrypt-vault.ts";
import { renewSeals } from "./renew-seals.ts";
import { rewriteClaims } from "./rewrite-claims.ts";
import { rewriteSpentKeys } from "./rewrite-spent-keys.ts";
import type { Pass } from "./step.ts";

const TABLES = [
  ["content", reencryptVault],
  ["seals", renewSeals],
  ["idempotency keys", rewriteClaims],
  ["spent keys", rewriteSpentKeys],
] as const;

/**
 * Brings every row under the secret in force, in short transactions. The rows themselves say what is left, so it can be
 * killed at any moment, and several processes can do it at once. It ends only once a walk has found nothing to rewrite.
 */
export async function* rewriteRows(follower: Follower, sql: Sql, options: Rewriting): AsyncGenerator<RewriteStep> {
  const { secrets } = follower.store;
  const [inUse, keys] = [secrets.inUse, secrets.current];
  // Taken after the secrets, so that it is past every commit under an earlier one.
  const { size } = await follower.refresh();
  const pass: Pass = { store: { sql, secrets }, inUse, keys, size, abandonsDamaged: options.abandonsDamaged };
  for (const [what, walk] of TABLES) {
    for (let walks = 0, met = 1; met > 0; walks += 1) {
      met = 0;
      for await (const step of walk(pass)) {
        met += step.met;
        yield { what, share: walks === 0 ? step.share : 1, damaged: step.damaged };
      }
    }
  }
}
