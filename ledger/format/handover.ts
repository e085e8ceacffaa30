import { LedgerError } from "./error.ts";
import { parseNote, verifyNote } from "./note.ts";
import type { Sha256 } from "./sha256.ts";
import { keysFor, type LogKey } from "./trust.ts";
import { formatVkey, parseVkey, type VerifierKey } from "./vkey.ts";

// A signed note by which a log key names its successor. Its second line is no number, so it is never a checkpoint.

const HEADER = "flowledger key handover v1";

export interface Handover {
  readonly from: VerifierKey;
  readonly to: VerifierKey;
  /** The largest tree that the outgoing key may have signed. */
  readonly size: number;
}

/** The text for `from` to sign. */
export function formatHandover({ from, to, size }: Handover): string {
  return `${HEADER}\nfrom ${formatVkey(from)}\nto ${formatVkey(to)}\nsize ${size}\n`;
}

/** Checks that the outgoing key signed it, but not that anyone trusts that key. */
export function openHandover(sha256: Sha256, signed: string): Handover {
  const note = parseNote(signed);
  const [, header, from, to, size] = /^([^\n]+)\nfrom (\S+)\nto (\S+)\nsize (\d{1,15})\n$/.exec(note.text) ?? [];
  if (header !== HEADER || from === undefined || to === undefined) {
    throw new LedgerError("malformed", "A key handover names two keys and a size.");
  }
  const handover = { from: parseVkey(sha256, from), to: parseVkey(sha256, to), size: Number(size) };
  if (handover.from.name !== handover.to.name) {
    throw new LedgerError("malformed", "A key handover stays within one log.");
  }
  verifyNote(note, [handover.from]);
  return handover;
}

/**
 * Extends trust from a key to its successors, given oldest first. A key that is listed as retired names no successor:
 * whoever steals it later could otherwise name their own.
 */
export function followHandovers(trusted: readonly LogKey[], handovers: readonly Handover[]): LogKey[] {
  const keys = new Map(trusted.map((logKey) => [formatVkey(logKey.key), logKey]));
  for (const { from, to, size } of handovers) {
    const current = keysFor([...keys.values()], Number.POSITIVE_INFINITY).map(formatVkey);
    if (!current.includes(formatVkey(from))) continue;
    keys.set(formatVkey(from), { key: from, retiredAt: size });
    if (!keys.has(formatVkey(to))) keys.set(formatVkey(to), { key: to });
  }
  return [...keys.values()];
}
