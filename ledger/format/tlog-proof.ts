import { fromBase64, toBase64 } from "./base64.ts";
import { type Checkpoint, parseCheckpoint } from "./checkpoint.ts";
import { LedgerError } from "./error.ts";
import { leafHash } from "./merkle.ts";
import { parseNote } from "./note.ts";
import { verifyInclusion } from "./proof.ts";
import type { Sha256 } from "./sha256.ts";
import { formatProofLines, parseProofLines } from "./witness-request.ts";

// https://c2sp.org/tlog-proof

export const TLOG_PROOF_HEADER = "c2sp.org/tlog-proof@v1\n";

export interface TlogProof {
  /** Not authenticated by the format. Ours carry the leaf here, which the proof then authenticates. */
  readonly extra?: Uint8Array | undefined;
  readonly index: number;
  readonly proof: readonly Uint8Array[];
  /** With its signatures and cosignatures. */
  readonly checkpoint: string;
}

export function formatTlogProof({ extra, index, proof, checkpoint }: TlogProof): string {
  const extraLine = extra ? `extra ${toBase64(extra)}\n` : "";
  return `${TLOG_PROOF_HEADER}${extraLine}index ${index}\n${formatProofLines(proof)}\n${checkpoint}`;
}

export function parseTlogProof(text: string): TlogProof {
  const body = text.startsWith(TLOG_PROOF_HEADER) ? text.slice(TLOG_PROOF_HEADER.length) : "";
  const [, extra, index, lines, checkpoint] =
    /^(?:extra (\S*)\n)?index (0|[1-9]\d{0,14})\n((?:[^\n]+\n){0,64})\n(.+)$/s.exec(body) ?? [];
  if (lines === undefined || checkpoint === undefined) {
    throw new LedgerError("malformed", "A proof file is a header, an index, a proof, an empty line and a checkpoint.");
  }
  const proof = parseProofLines(lines);
  return { extra: extra === undefined ? undefined : fromBase64(extra), index: Number(index), proof, checkpoint };
}

/** The proof's checkpoint, if `leaf` is in its tree at the proof's index. The caller checks who signed it. */
export function checkpointIncluding(sha256: Sha256, file: TlogProof, leaf: Uint8Array | string): Checkpoint {
  const checkpoint = parseCheckpoint(parseNote(file.checkpoint).text);
  if (!verifyInclusion(sha256, { ...file, ...checkpoint, leafHash: leafHash(sha256, leaf) })) {
    throw new LedgerError("tampered", `The proof does not lead from event ${file.index} to the checkpoint's root.`);
  }
  return checkpoint;
}
