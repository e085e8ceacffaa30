import { parseCheckpoint } from "../format/checkpoint.ts";
import { formatNote, parseNote } from "../format/note.ts";
import { type Receipt, verifyReceipt } from "../format/receipt.ts";
import { NO_TRUST } from "../format/trust.ts";
import type { VerifierKey } from "../format/vkey.ts";
import { formatWitnessRequest } from "../format/witness-request.ts";
import type { LogReader } from "../log.ts";
import { type Anchor, AnchorError, type Anchored, verified } from "./anchor.ts";
import { errorForStatus, post, under } from "./post.ts";

/** The first may only learn the witness's size; the third allows for another instance getting in between. */
const MAX_ATTEMPTS = 3;

type Prover = Pick<LogReader, "consistencyProof">;

/** A C2SP witness, by its submission prefix and its key. `lastSize` is a guess at what it cosigned last. */
export function witnessAnchor(
  prefix: string,
  key: VerifierKey,
  log: Prover & Pick<LogReader, "refresh">,
  lastSize = 0,
): Anchor {
  const url = under(prefix, "add-checkpoint");
  return {
    async submit(checkpoint, signal) {
      const { size } = parseCheckpoint(parseNote(checkpoint).text);
      let oldSize = Math.min(lastSize, size);
      for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt += 1) {
        const body = await witnessRequest(log, oldSize, checkpoint);
        const answer = await post({ url, headers: { "content-type": "text/plain; charset=utf-8" }, body, signal });
        if (answer.status === 200) return acceptCosignature(checkpoint, answer.body.toString(), key);
        if (answer.status === 403 || answer.status === 404) {
          throw new AnchorError("refused", `${key.name} does not know this log's key. Give its operator the key.`);
        }
        if (answer.status !== 409 && answer.status !== 422) throw errorForStatus(url, answer.status);
        const [, named] = /^(\d{1,15})\n?$/.exec(answer.body.toString()) ?? [];
        // Version 1.0.0 of the protocol answers another root for the same size with a 409 that names no new size.
        if (answer.status === 422 || named === undefined || Number(named) === oldSize) {
          throw new AnchorError("fork", `${key.name} has cosigned a history that this log does not extend.`);
        }
        if (Number(named) > (await log.refresh()).size) {
          throw new AnchorError("fork", `${key.name} has cosigned ${named} events, and this log has only ${size}.`);
        }
        if (Number(named) > size) break;
        oldSize = Number(named);
      }
      throw new AnchorError("unreachable", `${key.name} was given a newer checkpoint in the meantime.`);
    },
  };
}

export async function witnessRequest(log: Prover, oldSize: number, checkpoint: string): Promise<string> {
  const { size } = parseCheckpoint(parseNote(checkpoint).text);
  const proof = oldSize === 0 ? [] : await log.consistencyProof(oldSize, size);
  return formatWitnessRequest({ oldSize, proof, checkpoint });
}

/** Of the signature lines that a witness gave, keeps that of `key` alone. */
export function acceptCosignature(checkpoint: string, lines: string, key: VerifierKey): Promise<Anchored> {
  return verified(async () => {
    const { text, signatures } = parseNote(checkpoint);
    const given = parseNote(checkpoint + lines).signatures.slice(signatures.length);
    const own = given.filter(({ name, id }) => name === key.name && id === key.id).slice(0, 1);
    const receipt: Receipt = { kind: "witness", checkpoint: formatNote({ text, signatures: [...signatures, ...own] }) };
    return { receipt, attestation: await verifyReceipt(receipt, { ...NO_TRUST, witnesses: [key] }) };
  });
}
