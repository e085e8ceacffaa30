import { CONSOLE } from "../../flow/events/scalars.ts";
import { anchoringOf } from "../../flow/governance/anchoring.ts";
import type { Governance } from "../../flow/governance/state.ts";
import { LedgerError } from "../../ledger/format/error.ts";
import { formatHandover } from "../../ledger/format/handover.ts";
import { signNote } from "../../ledger/format/note.ts";
import { formatVkey } from "../../ledger/format/vkey.ts";
import { addLogKey, loadKeys } from "../../ledger/keys.ts";
import type { Services } from "../services.ts";
import { createAnchorKey } from "./anchor-key.ts";

const keyInForce = (governance: Governance) => anchoringOf(governance).logKeys.at(-1)?.body.vkey;

/** Returns the new verifier key. */
export async function rotateLogKey(services: Services): Promise<string> {
  await addLogKey(services.folder);
  await handOver(services);
  return services.log.vkey;
}

/** Finishes a rotation that a crash cut short, and follows another instance's. */
export async function keepKeyInForce(services: Services): Promise<void> {
  if (services.log.vkey !== keyInForce(services.gate.governance)) await handOver(services);
}

/** Signs with the folder's newest key from now on, and has the key in force name it, unless that has been done. */
async function handOver({ folder, log, gate }: Services): Promise<void> {
  const { signers } = await loadKeys(folder);
  const newest = signers.at(-1);
  const signerOf = (vkey: string | undefined) => signers.find(({ key }) => formatVkey(key) === vkey);
  const lacksKey = () => new LedgerError("wrong-keys", `The log's key in force is not in ${folder}. Copy it there.`);
  if (!newest || !signerOf(keyInForce(gate.governance))) throw lacksKey();
  // The switch comes first: the outgoing key must sign no tree that holds its own handover.
  log.signWith([newest]);
  await gate.record((recorder) => {
    const outgoing = signerOf(keyInForce(recorder.governance));
    if (!outgoing) throw lacksKey();
    if (outgoing === newest) return;
    const handover = signNote(formatHandover({ from: outgoing.key, to: newest.key, size: recorder.next }), [outgoing]);
    recorder.append("log-key.rotated", CONSOLE, { vkey: formatVkey(newest.key), handover });
  });
}

/** Returns the new public key. */
export async function rotateAnchorKey({ folder, gate }: Services): Promise<string> {
  const key = await createAnchorKey(folder);
  await gate.record((recorder) => recorder.append("anchor-key.rotated", CONSOLE, { key }));
  return key;
}
