import { isLedgerError } from "../format/error.ts";
import { ask } from "../store/store.ts";
import { selectVaultPage } from "../store/vault.ts";
import { decryptRow, encryptRow, VAULT_LAYOUT } from "../store/vault-row.ts";
import type { Pass, Step } from "./step.ts";

/** Bounds a query that finds nothing, as when a rotation is resumed. */
const EVENTS_PER_QUERY = 16_384;
/** Small, since the embedded database shares its thread with the gate. */
const PAGE = { rows: 256, bytes: 2 ** 20 };

export async function* reencryptVault({ store, inUse, keys, size }: Pass): AsyncGenerator<Step> {
  for (let next = 0; next < size; ) {
    const to = Math.min(next + EVENTS_PER_QUERY, size);
    const stored = await selectVaultPage(store, next, to, { ...PAGE, belowSecret: inUse.inForce });
    const damaged: number[] = [];
    const rows = stored.flatMap((row) => {
      try {
        return { ...row, ciphertext: encryptRow(keys, decryptRow(store.secrets.find(row.secret, inUse), row)) };
      } catch (error) {
        if (!isLedgerError(error, "tampered")) throw error;
        damaged.push(row.first);
        return [];
      }
    });
    // An erasure since the read has left its row under a later secret, so that row is not matched and nothing comes
    // back. A row that an erasure holds is skipped, since waiting for it could deadlock the gate's commit.
    // Raw: Drizzle cannot give each row of one update its own values.
    if (rows.length > 0) {
      await ask(store.sql`
        with free as (
          select vault.first, given.ciphertext from unnest(
            ${rows.map((row) => row.first)}::bigint[],
            ${rows.map((row) => row.secret)}::int[],
            string_to_array(${rows.map((row) => row.ciphertext.toString("hex")).join()}::text collate "C", ',')
          ) given (first, secret, ciphertext) join vault on vault.first = given.first and vault.secret = given.secret
          where vault.first >= ${next} and vault.first < ${to}
          for update of vault skip locked
        )
        update vault set ciphertext = decode(free.ciphertext, 'hex'), secret = ${inUse.inForce}, layout = ${VAULT_LAYOUT}
        from free where vault.first = free.first and vault.first >= ${next} and vault.first < ${to}`);
    }
    next = (stored.at(-1)?.first ?? to - 1) + 1;
    yield { share: next / size, met: rows.length, damaged };
  }
}
