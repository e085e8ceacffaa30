import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { fromBase64, toBase64 } from "./base64.ts";
import { LedgerError } from "./error.ts";
import { ED25519, isKeyName, KEY_ID_BYTES, type VerifierKey } from "./vkey.ts";

// https://c2sp.org/signed-note

/** The format asks for a cap of at least 16. This one is Go's. */
const MAX_SIGNATURES = 100;
const ED25519_SIGNATURE_BYTES = 64;

export interface NoteSignature {
  readonly name: string;
  /** Eight lowercase hex digits. */
  readonly id: string;
  /** What follows the id. */
  readonly signature: Uint8Array;
}

export interface Note {
  /** What is signed. It ends in a line feed. */
  readonly text: string;
  readonly signatures: readonly NoteSignature[];
}

export interface NoteSigner {
  readonly key: VerifierKey;
  sign(message: Uint8Array): Uint8Array;
}

/** Checks the form alone. */
export function parseNote(note: string): Note {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what the format forbids
  if (!note.isWellFormed() || /[\x00-\x09\x0b-\x1f]/.test(note)) {
    throw new LedgerError("malformed", "A signed note holds no control character but the line feed.");
  }
  const split = note.lastIndexOf("\n\n");
  const lines = note.slice(split + 2).split("\n");
  if (split < 0 || lines.pop() !== "" || lines.length === 0) {
    throw new LedgerError("malformed", "A signed note is text, an empty line and signature lines.");
  }
  if (lines.length > MAX_SIGNATURES) {
    throw new LedgerError("malformed", `A signed note has at most ${MAX_SIGNATURES} signatures.`);
  }
  return { text: note.slice(0, split + 1), signatures: lines.map(parseSignatureLine) };
}

/** Takes the line without its line feed. */
export function parseSignatureLine(line: string): NoteSignature {
  const [, name, encoded] = /^— ([^ ]+) ([^ ]+)$/.exec(line) ?? [];
  const bytes = fromBase64(encoded ?? "");
  if (name === undefined || !isKeyName(name) || bytes.length <= KEY_ID_BYTES) {
    throw new LedgerError("malformed", "A signature line is a dash, a key's name and a signature.");
  }
  return { name, id: bytesToHex(bytes.subarray(0, KEY_ID_BYTES)), signature: bytes.subarray(KEY_ID_BYTES) };
}

/** Gives the line with its line feed. */
export function formatSignatureLine({ name, id, signature }: NoteSignature): string {
  return `— ${name} ${toBase64(concatBytes(hexToBytes(id), signature))}\n`;
}

export function formatNote({ text, signatures }: Note): string {
  return `${text}\n${signatures.map(formatSignatureLine).join("")}`;
}

export function signNote(text: string, signers: readonly NoteSigner[]): string {
  const message = utf8ToBytes(text);
  const signatures = signers.map((signer) => ({ ...signer.key, signature: signer.sign(message) }));
  return formatNote({ text, signatures });
}

/** By RFC 8032's rules, not the looser ones of ZIP 215. */
export function verifyEd25519(publicKey: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean {
  if (signature.length !== ED25519_SIGNATURE_BYTES) return false;
  return ed25519.verify(signature, message, publicKey, { zip215: false });
}

/** Returns those of `keys` that signed. Other keys' lines are skipped; a failing line of ours, or none, is refused. */
export function verifyNote(note: Note, keys: readonly VerifierKey[]): VerifierKey[] {
  const message = utf8ToBytes(note.text);
  const signedBy = new Set<VerifierKey>();
  for (const { name, id, signature } of note.signatures) {
    const key = keys.find((known) => known.type === ED25519 && known.name === name && known.id === id);
    if (key === undefined) continue;
    if (!verifyEd25519(key.publicKey, message, signature)) {
      throw new LedgerError("bad-signature", `The signature of ${name} does not match the text.`);
    }
    signedBy.add(key);
  }
  if (signedBy.size === 0) throw new LedgerError("bad-signature", "No trusted key signed the note.");
  return [...signedBy];
}
