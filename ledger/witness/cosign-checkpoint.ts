import { type Checkpoint, parseCheckpoint } from "../format/checkpoint.ts";
import { cosign } from "../format/cosignature.ts";
import { isLedgerError } from "../format/error.ts";
import { merkleRoot, sameHash } from "../format/merkle.ts";
import { formatNote, formatSignatureLine, type NoteSigner, parseNote, verifyNote } from "../format/note.ts";
import { verifyConsistency } from "../format/proof.ts";
import type { VerifierKey } from "../format/vkey.ts";
import { parseWitnessRequest, type WitnessRequest } from "../format/witness-request.ts";
import type { Mutex } from "../mutex.ts";
import { nodeSha256 } from "../node-sha256.ts";

// https://c2sp.org/tlog-witness

export interface WitnessMemory {
  readonly signer: NoteSigner;
  /** Lets no request come between another's comparison and its store. */
  readonly mutex: Mutex;
  keyOf(origin: string): VerifierKey | undefined;
  /** The last checkpoint that it cosigned, with the log's signature and its own. */
  latest(origin: string): string | undefined;
  /** Returns once it is on the disk. */
  remember(origin: string, cosigned: string): Promise<void>;
  /** Two signed checkpoints of one size and two roots: proof, to anyone, that the log's key signed a fork. */
  keepConflict(origin: string, cosigned: string, conflicting: string): Promise<void>;
}

export type WitnessAnswer =
  | { readonly status: 200; readonly body: string; readonly cosigned: string }
  /** `reason` is for the witness's operator. */
  | { readonly status: 400 | 403 | 404 | 409 | 422; readonly body: string; readonly reason: string };

/** Answers `add-checkpoint`, whether it came over HTTP or in a file. */
export async function cosignCheckpoint(memory: WitnessMemory, body: string, now: Date): Promise<WitnessAnswer> {
  try {
    return await memory.mutex.run(() => answer(memory, parseWitnessRequest(body), now));
  } catch (error) {
    if (isLedgerError(error, "malformed")) return { status: 400, body: "invalid input\n", reason: error.message };
    if (!isLedgerError(error, "bad-signature")) throw error;
    return { status: 403, body: "invalid signature\n", reason: "The log's key did not sign the checkpoint." };
  }
}

async function answer(memory: WitnessMemory, request: WitnessRequest, now: Date): Promise<WitnessAnswer> {
  const note = parseNote(request.checkpoint);
  const checkpoint = parseCheckpoint(note.text);
  const { origin, size } = checkpoint;
  const key = memory.keyOf(origin);
  if (!key) return { status: 404, body: "unknown log\n", reason: "The checkpoint is of a log that is not witnessed." };
  verifyNote(note, [key]);
  if (request.oldSize > size) {
    const reason = `${origin} went back from ${request.oldSize} events to ${size}.`;
    return { status: 400, body: "invalid input\n", reason };
  }

  const latest = memory.latest(origin);
  const old = latest ? parseCheckpoint(parseNote(latest).text) : { origin, size: 0, root: merkleRoot(nodeSha256, []) };
  if (latest && old.size === size && !sameHash(old.root, checkpoint.root)) {
    await memory.keepConflict(origin, latest, request.checkpoint);
  }
  if (request.oldSize !== old.size) {
    const reason = `${origin} was cosigned at ${old.size} events, and the request goes from ${request.oldSize} to ${size}.`;
    return { status: 409, body: `${old.size}\n`, reason };
  }
  if (!grewFrom(old, checkpoint, request.proof)) {
    const reason = `${origin} at ${size} events does not extend the ${old.size} events that were cosigned.`;
    return { status: 422, body: "bad consistency proof\n", reason };
  }

  const cosignature = cosign(note.text, now, memory.signer);
  const logSignatures = note.signatures.filter(({ name, id }) => name === key.name && id === key.id).slice(0, 1);
  const cosigned = formatNote({ text: note.text, signatures: [...logSignatures, cosignature] });
  await memory.remember(origin, cosigned);
  return { status: 200, body: formatSignatureLine(cosignature), cosigned };
}

function grewFrom(old: Checkpoint, { size, root }: Checkpoint, proof: readonly Uint8Array[]): boolean {
  if (old.size === 0) return proof.length === 0 && (size > 0 || sameHash(root, old.root));
  return verifyConsistency(nodeSha256, { oldSize: old.size, oldRoot: old.root, size, root, proof });
}
