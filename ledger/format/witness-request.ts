import { fromBase64, toBase64 } from "./base64.ts";
import { LedgerError } from "./error.ts";
import { HASH_BYTES } from "./sha256.ts";

// https://c2sp.org/tlog-witness: the body of `add-checkpoint`.

const MAX_PROOF_HASHES = 63;

export interface WitnessRequest {
  /** The size that the witness is thought to have cosigned last. */
  readonly oldSize: number;
  readonly proof: readonly Uint8Array[];
  /** With its signatures. */
  readonly checkpoint: string;
}

export function formatWitnessRequest({ oldSize, proof, checkpoint }: WitnessRequest): string {
  return `old ${oldSize}\n${formatProofLines(proof)}\n${checkpoint}`;
}

export function parseWitnessRequest(text: string): WitnessRequest {
  const [, oldSize, lines, checkpoint] = /^old (0|[1-9]\d{0,14})\n((?:[^\n]+\n){0,64})\n(.+)$/s.exec(text) ?? [];
  if (lines === undefined || checkpoint === undefined) {
    throw new LedgerError("malformed", "A witness request is an old size, a proof, an empty line and a checkpoint.");
  }
  return { oldSize: Number(oldSize), proof: parseProofLines(lines), checkpoint };
}

export function formatProofLines(proof: readonly Uint8Array[]): string {
  return proof.map((hash) => `${toBase64(hash)}\n`).join("");
}

export function parseProofLines(lines: string): Uint8Array[] {
  const proof = lines.split("\n").slice(0, -1).map(fromBase64);
  if (proof.length > MAX_PROOF_HASHES || proof.some((hash) => hash.length !== HASH_BYTES)) {
    throw new LedgerError("malformed", `A proof has at most ${MAX_PROOF_HASHES} hashes of ${HASH_BYTES} bytes.`);
  }
  return proof;
}
