import { fromBase64, toBase64 } from "./base64.ts";
import { LedgerError } from "./error.ts";
import { parseNote, verifyNote } from "./note.ts";
import { HASH_BYTES } from "./sha256.ts";
import type { VerifierKey } from "./vkey.ts";

// https://c2sp.org/tlog-checkpoint

export interface Checkpoint {
  readonly origin: string;
  readonly size: number;
  readonly root: Uint8Array;
}

/** The text of the note, without signatures. */
export function formatCheckpoint({ origin, size, root }: Checkpoint): string {
  return `${origin}\n${size}\n${toBase64(root)}\n`;
}

/** Takes the text of the note, without signatures. Extension lines are allowed and ignored. */
export function parseCheckpoint(text: string): Checkpoint {
  const lines = text.split("\n");
  const ending = lines.pop();
  const [origin, size, encodedRoot] = lines;
  if (ending !== "" || lines.includes("") || origin === undefined || size === undefined || encodedRoot === undefined) {
    throw new LedgerError("malformed", "A checkpoint has three lines: the origin, the size and the root hash.");
  }
  if (!/^(0|[1-9]\d*)$/.test(size) || !Number.isSafeInteger(Number(size))) {
    throw new LedgerError("malformed", "A checkpoint's size is a decimal number below 2^53 with no leading zero.");
  }
  const root = fromBase64(encodedRoot);
  if (root.length !== HASH_BYTES) throw new LedgerError("malformed", "A checkpoint's root hash has 32 bytes.");
  return { origin, size: Number(size), root };
}

/** Reads a signed checkpoint that one of `keys` signed. The caller compares the origin. */
export function openCheckpoint(signed: string, keys: readonly VerifierKey[]): Checkpoint {
  const note = parseNote(signed);
  verifyNote(note, keys);
  return parseCheckpoint(note.text);
}
