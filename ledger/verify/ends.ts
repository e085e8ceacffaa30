import { openCheckpoint } from "../format/checkpoint.ts";
import { isLedgerError } from "../format/error.ts";
import type { Keys } from "../keys.ts";
import type { Head } from "../log.ts";
import type { LogPlace } from "../open.ts";
import { readSavedCheckpoint, type SavedCheckpoint } from "../saved-checkpoint.ts";
import { describeEarlierSecret, readSavedSecret } from "../saved-secret.ts";
import { EMPTY_HEAD, type HeadRow, readHeadRow } from "../store/head.ts";
import { createStore, type Store } from "../store/store.ts";
import { keysUnderHead } from "../succession.ts";
import { type Damage, damage } from "./damage.ts";

/** What the data folder and the head say the log is. The rows are held against both. */
export interface Ends {
  readonly store: Store;
  readonly signed: Head;
  readonly stored: HeadRow;
  /** Set if the head is under an earlier secret than the data folder knows of. */
  readonly putBack: Damage | undefined;
}

export async function readEnds({ database, keys: loaded, folder }: LogPlace): Promise<Ends | Damage> {
  const keys = await keysUnderHead(database, loaded);
  // The checkpoint is read first, so that a writer at work cannot make it the newer of the two.
  let signed: Head;
  try {
    const saved = await readSavedCheckpoint(folder, keys.origin);
    if (saved && saved.origin !== keys.origin) {
      const message = `The database is from before the log went on as ${saved.origin}. See flowledger recover.`;
      return damage("tail-removed", undefined, message);
    }
    signed = checkSignature(saved, keys);
  } catch (error) {
    if (!isLedgerError(error) || error.code === "wrong-keys") throw error;
    return damage("checkpoint", undefined, `The saved checkpoint is damaged. ${error.message}`);
  }
  const savedSecret = await readSavedSecret(folder);
  const store = { ...createStore(database, keys), sql: database.sql };
  const stored = await readHeadRow(store);
  const isPutBack = store.secrets.inUse.inForce < savedSecret;
  const putBack = isPutBack ? damage("head", undefined, describeEarlierSecret(savedSecret)) : undefined;
  return { store, signed, stored, putBack };
}

function checkSignature(saved: SavedCheckpoint | undefined, { signers }: Keys): Head {
  if (saved === undefined) return EMPTY_HEAD;
  const verifiers = signers.map((signer) => signer.key);
  openCheckpoint(saved.note, verifiers);
  return saved;
}
