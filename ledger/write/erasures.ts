import { isLedgerError } from "../format/error.ts";
import type { Store } from "../store/store.ts";
import { rowAt, selectVaultRows } from "../store/vault.ts";
import type { VaultRow } from "../store/vault-row.ts";
import type { Batch } from "./batch.ts";
import { Conflict } from "./conflict.ts";

/** Returns the vault rows that a batch's erasures change, be they old or among its own `newRows`. */
export async function applyErasures(store: Store, batch: Batch, newRows: readonly VaultRow[]): Promise<VaultRow[]> {
  let rows = newRows;
  const changed = new Set<VaultRow>();
  for (const { waiting, write } of batch.staged) {
    if (write.erasures.length === 0) continue;
    const elsewhere = write.erasures.filter(({ at }) => rowAt(rows, at) === undefined);
    const older = await selectVaultRows(store, elsewhere).catch((error) => {
      if (!isLedgerError(error, "tampered")) throw error;
      waiting.fault = error;
      throw new Conflict("write");
    });
    rows = [...rows, ...older].sort((one, other) => one.first - other.first);
    for (const { at, commitment } of write.erasures) {
      const row = rowAt(rows, at);
      if (row?.items.delete(commitment)) changed.add(row);
    }
  }
  return [...changed];
}
