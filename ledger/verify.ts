import { openCheckpoint } from "./format/checkpoint.ts";
import { isLedgerError } from "./format/error.ts";
import type { Keys } from "./keys.ts";
import type { Head } from "./log.ts";
import type { LogPlace } from "./open.ts";
import { readSavedCheckpoint, type SavedCheckpoint } from "./saved-checkpoint.ts";
import { describeEarlierSecret, readSavedSecret } from "./saved-secret.ts";
import { EMPTY_HEAD, readHeadRow } from "./store/head.ts";
import { createStore } from "./store/store.ts";
import { keysUnderHead } from "./succession.ts";
import { checkTexts, checkVault } from "./verify/content.ts";
import { type Damage, damage } from "./verify/damage.ts";
import { checkEvents } from "./verify/events.ts";

export type Verification =
  /** `signedSize` is that of the checkpoint in the data folder. A removed tail shows only up to there. */
  (Head & { readonly ok: true; readonly signedSize: number }) | (Damage & { readonly ok: false });

export interface VerifyOptions extends LogPlace {
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

/**
 * Checks every stored event, tree node, value and text, in bounded memory. It writes nothing, needs no open log, and can
 * run beside one. It throws only where it cannot tell: the database is not available, or the keys are another log's.
 */
export async function verifyLog({ database, keys: loaded, folder, onProgress }: VerifyOptions): Promise<Verification> {
  const keys = await keysUnderHead(database, loaded);
  // The checkpoint is read first, so that a writer at work cannot make it the newer of the two.
  let signed: Head;
  try {
    const saved = await readSavedCheckpoint(folder, keys.origin);
    if (saved && saved.origin !== keys.origin) {
      const message = `The database is from before the log went on as ${saved.origin}. See flowledger recover.`;
      return { ok: false, ...damage("tail-removed", undefined, message) };
    }
    signed = checkSignature(saved, keys);
  } catch (error) {
    if (!isLedgerError(error) || error.code === "wrong-keys") throw error;
    return { ok: false, ...damage("checkpoint", undefined, `The saved checkpoint is damaged. ${error.message}`) };
  }
  const savedSecret = await readSavedSecret(folder);
  const store = { ...createStore(database, keys), sql: database.sql };
  const stored = await readHeadRow(store);
  const { size, root } = stored.head ?? EMPTY_HEAD;

  const inEvents = await checkEvents(store, stored, signed, onProgress);
  const inContent = await checkVault(store, inEvents === undefined ? size : (inEvents.index ?? 0));
  const isPutBack = store.secrets.inUse.inForce < savedSecret;
  const inHead = isPutBack ? damage("head", undefined, describeEarlierSecret(savedSecret)) : undefined;
  const found = inContent ?? inEvents ?? inHead ?? (await checkTexts(store));
  return found === undefined ? { ok: true, size, root, signedSize: signed.size } : { ok: false, ...found };
}

function checkSignature(saved: SavedCheckpoint | undefined, { signers }: Keys): Head {
  if (saved === undefined) return EMPTY_HEAD;
  const verifiers = signers.map((signer) => signer.key);
  openCheckpoint(saved.note, verifiers);
  return saved;
}
