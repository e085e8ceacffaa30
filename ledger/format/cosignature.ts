import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { LedgerError } from "./error.ts";
import { type Note, type NoteSignature, type NoteSigner, verifyEd25519 } from "./note.ts";
import { ED25519_COSIGNATURE, type VerifierKey } from "./vkey.ts";

// https://c2sp.org/tlog-cosignature

const TIME_BYTES = 8;
/** The end of the year 9999, past which a time has no ISO 8601 form. */
const MAX_SECONDS = 253_402_300_799n;

export interface Cosigned {
  readonly key: VerifierKey;
  readonly time: Date;
}

function signedMessage(checkpointText: string, seconds: bigint): Uint8Array {
  return utf8ToBytes(`cosignature/v1\ntime ${seconds}\n${checkpointText}`);
}

export function cosign(checkpointText: string, time: Date, signer: NoteSigner): NoteSignature {
  const seconds = BigInt(Math.floor(time.getTime() / 1000));
  const stamp = new Uint8Array(TIME_BYTES);
  new DataView(stamp.buffer).setBigUint64(0, seconds);
  const signature = concatBytes(stamp, signer.sign(signedMessage(checkpointText, seconds)));
  return { name: signer.key.name, id: signer.key.id, signature };
}

/** Those of `witnesses` that cosigned, and when. Other keys' lines are skipped; a failing line of ours is refused. */
export function verifyCosignatures(note: Note, witnesses: readonly VerifierKey[]): Cosigned[] {
  const cosigned = new Map<VerifierKey, Cosigned>();
  for (const { name, id, signature } of note.signatures) {
    const key = witnesses.find((known) => known.type === ED25519_COSIGNATURE && known.name === name && known.id === id);
    if (key === undefined) continue;
    const seconds =
      signature.length > TIME_BYTES && new DataView(signature.buffer, signature.byteOffset).getBigUint64(0);
    if (
      seconds === false ||
      seconds > MAX_SECONDS ||
      !verifyEd25519(key.publicKey, signedMessage(note.text, seconds), signature.subarray(TIME_BYTES))
    ) {
      throw new LedgerError("bad-signature", `The cosignature of ${name} does not match the checkpoint.`);
    }
    cosigned.set(key, { key, time: new Date(Number(seconds) * 1000) });
  }
  return [...cosigned.values()];
}
