import { openCheckpoint } from "../format/checkpoint.ts";
import { LedgerError } from "../format/error.ts";
import { formatNote, parseNote } from "../format/note.ts";
import type { Keys } from "../keys.ts";
import type { SavedCheckpoint } from "../saved-checkpoint.ts";
import { isSameLine, keysUnder, parseLineage } from "../succession.ts";

/** Refuses a checkpoint that these keys, as loaded, did not sign. Returns it without the signatures of others. */
export function checkSigned<Found extends SavedCheckpoint>(keys: Keys, found: Found, where: string): Found {
  const { origin } = found;
  if (!isSameLine(origin, keys.origin)) {
    throw new LedgerError("wrong-keys", `${where} is of the log ${origin}, but the keys are of ${keys.origin}.`);
  }
  // A successor's keys depend on the secret that was in force when it began.
  const secrets = keys.secrets.list().flatMap((number) => keys.secrets.find(number) ?? []);
  const own = secrets.flatMap((secret) => keysUnder({ ...keys, secret }, origin).signers.map(({ key }) => key));
  try {
    openCheckpoint(found.note, own);
  } catch (cause) {
    const advice = "It was changed, or the log's key was rotated after these keys were backed up.";
    throw new LedgerError("bad-signature", `None of the log's keys signed ${where}. ${advice}`, { cause });
  }
  const { text, signatures } = parseNote(found.note);
  const ours = signatures.filter(({ name, id }) => own.some((key) => key.name === name && key.id === id));
  return { ...found, note: formatNote({ text, signatures: ours.slice(0, 1) }) };
}

/** A successor's is newer than any of its predecessor's, however large. */
export function newestFirst(one: SavedCheckpoint, other: SavedCheckpoint): number {
  return parseLineage(other.origin).generation - parseLineage(one.origin).generation || other.size - one.size;
}
